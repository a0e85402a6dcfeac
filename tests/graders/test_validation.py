import pytest
from pydantic import ValidationError

from deskgym.spec import NearMiss, Task
from graders.validation import BadTask, validate
from seeds.authoring import AnyOf, Changed, Created, MayChange, State


@pytest.mark.parametrize(
    ("model", "values", "cause"),
    [
        ("crm.Dael", {}, "Unknown model 'crm.Dael'. Did you mean 'crm.Deal'?"),
        ("crm.Deal", {"stag": "proposal"}, "Unknown field 'stag'. Did you mean 'stage'?"),
        ("crm.Deal", {"stage": "closed won"}, "Did you mean 'closed_won'?"),
        ("crm.Deal", {"account__nam": "x"}, "nam"),
        ("crm.Deal", {"name__icontains": "x"}, "longer wrong value"),
        ("crm.Deal", {"close_date": "soon"}, "soon"),
        ("crm.Deal", {"name__mentions": [{"money": "lots"}]}, "is no phrase"),
        ("crm.Deal", {"contact_roles": [{"rol": "x"}]}, "Did you mean 'role'?"),
        ("crm.Deal", {"free": ["descripton"]}, "Did you mean 'description'?"),
    ],
)
def test_a_check_that_could_never_hold_is_refused_with_its_cause(task_of, model, values, cause):
    with pytest.raises(BadTask, match="check 'Made'") as refusal:
        validate(task_of(Created("Made", model, **values)))
    assert cause in str(refusal.value)


def test_a_task_that_doing_nothing_could_pass_is_refused(task_of, deal):
    kept = State("Kept", "crm.Deal", count=1)
    for check in (kept, AnyOf("Either", kept, Changed("Won", deal, stage="closed_won"))):
        with pytest.raises(BadTask, match="doing nothing would pass"):
            validate(task_of(check))


def test_allowances_and_near_misses_are_checked_too(task_of, deal):
    won = Changed("The deal is won", deal, stage="closed_won")
    validate(task_of(won, allowed=[MayChange(deal, "amount")]))
    with pytest.raises(BadTask, match="Did you mean 'amount'"):
        validate(task_of(won, allowed=[MayChange(deal, "amont")]))
    with pytest.raises(BadTask, match="Did you mean 'The deal is won'"):
        validate(task_of(won, near_misses=[NearMiss(name="m", caught_by="deal won", actions=[])]))


def test_an_unknown_key_is_refused_at_load(task_of, deal):
    document = task_of(Changed("Won", deal, stage="closed_won")).model_dump()
    with pytest.raises(ValidationError, match="Did you mean 'allowed'"):
        Task.model_validate({**document, "alowed": []})
