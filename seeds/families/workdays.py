"""Several tasks in one episode."""

from seeds.authoring import workday
from seeds.families.calendar.meetings import move_one_occurrence
from seeds.families.crm import new_account, new_mobile, open_pipeline
from seeds.families.inbox.threads import confirm_training, forward_order_form
from seeds.families.judgement.grievances import policy_look_alike
from seeds.families.selling import close_won_deal, discount_request
from seeds.families.service.answers import answer_from_wiki, book_callbacks
from seeds.families.service.cases import refund_request, triage_case
from seeds.families.service.identity import verify_identity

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

SUPPORT_WORK = [
    answer_from_wiki,
    book_callbacks,
    policy_look_alike,
    refund_request,
    triage_case,
    verify_identity,
]

support_shift = workday(
    "workday.support-shift",
    "Do four of a support agent's jobs.",
    SUPPORT_WORK,
    role="support_agent",
    owner="support-ops",
    parts=4,
)
