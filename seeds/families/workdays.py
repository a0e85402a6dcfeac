"""Several tasks in one episode."""

from seeds.authoring import workday
from seeds.families.calendar.meetings import move_one_occurrence
from seeds.families.crm import new_account, new_mobile, open_pipeline
from seeds.families.inbox.threads import confirm_training, forward_order_form
from seeds.families.selling import close_won_deal, discount_request

REP_WORK = [
    new_account,
    new_mobile,
    open_pipeline,
    confirm_training,
    forward_order_form,
    close_won_deal,
    discount_request,
    move_one_occurrence,
]

sales_morning = workday(
    "workday.sales-morning",
    "Do four of a rep's jobs.",
    REP_WORK,
    role="sales_rep",
    owner="sales-ops",
    parts=4,
)
