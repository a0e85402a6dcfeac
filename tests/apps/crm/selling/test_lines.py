from decimal import Decimal

import pytest
from django.core.exceptions import ValidationError

from apps.crm.models import LineItem, Price, PriceBook, Product
from apps.workplace.access import Denied
from apps.workplace.objects.services import create_record, delete_record, update_record


def add(user, shop, product=None, **values):
    return create_record(user, LineItem, deal=shop.deal, product=product or shop.tracking, **values)


def amount(shop):
    shop.deal.refresh_from_db()
    return shop.deal.amount


def test_line_items_make_the_amount_their_sum_and_then_it_cannot_be_typed(desk, cast, shop):
    first = add(cast.ravi, shop, quantity=10, discount=Decimal("12.5"))
    second = add(cast.ravi, shop, shop.training, quantity=2, sales_price=Decimal(800))
    assert amount(shop) == 1750 + 1600
    with pytest.raises(ValidationError, match="sum of the line items"):
        update_record(cast.ravi, shop.deal, amount=Decimal(5))
    form = {"amount": "5", "next_step": "Call"}
    desk.client(cast.ravi).post(f"/deals/{shop.deal.pk}/edit/?only=amount&only=next_step", form)
    assert (amount(shop), shop.deal.next_step) == (3350, "Call")
    delete_record(cast.ravi, first)
    assert amount(shop) == 1600
    delete_record(cast.ravi, second)
    assert update_record(cast.ravi, shop.deal, amount=Decimal(5)).amount == 5


def test_a_line_takes_its_price_from_the_deals_book_and_keeps_it(cast, shop):
    partner = PriceBook.objects.get(name="Partner USD")
    shop.deal = update_record(cast.ravi, shop.deal, price_book=partner)
    line = add(cast.ravi, shop, shop.training)
    assert (line.list_price, add(cast.ravi, shop).list_price) == (720, 200)
    update_record(cast.fiona, Price.objects.get(book=partner, product=shop.training), list_price=Decimal(1))
    assert update_record(cast.ravi, line, quantity=2).total == 1440


def test_bad_lines_and_books_are_refused_with_the_cause(cast, shop):
    with pytest.raises(ValidationError, match="is in EUR"):
        update_record(cast.ravi, shop.deal, price_book=PriceBook.objects.get(name="Standard EUR"))
    with pytest.raises(ValidationError, match="already the standard"):
        create_record(cast.fiona, PriceBook, name="Second", standard=True)
    add(cast.ravi, shop)
    for product, values, cause in (
        (shop.tracking, {}, "already has a line"),
        (create_record(cast.fiona, Product, name="Beta"), {}, "no price in USD"),
        (Product.objects.get(active=False), {}, "not available"),
        (shop.training, {"quantity": 0}, "greater than or equal to 1"),
        (shop.training, {"discount": Decimal(101)}, "more than 100%"),
    ):
        with pytest.raises(ValidationError, match=cause):
            add(cast.ravi, shop, product, **values)
    with pytest.raises(Denied):
        update_record(cast.ravi, Price.objects.first(), list_price=Decimal(1))
