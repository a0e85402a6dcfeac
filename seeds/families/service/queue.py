"""Going through one's own cases."""

from datetime import datetime, timedelta

from apps.crm.models import Case
from apps.crm.targets import Targets
from apps.workplace.models import Organization
from seeds.authoring import STRAY, AllOf, Each, NearMiss, Sent, Task, World, family
from seeds.dice import pick
from seeds.factories.cases import CaseNoteFactory
from seeds.families.props.casework import (
    Closed,
    caller,
    clear_desk,
    faults,
    noting,
    open_case,
    they_write,
    we_write,
)
from seeds.families.staging import shuffled
from seeds.moves import routes
from seeds.moves.routes import Route, joined

ESCALATE = [
    "Go through my open cases and escalate each one that our service targets say must be escalated now. "
    "Then tell whoever policy names. Don't write to any customer.",
    "I'm worried about first replies. Escalate those of my open cases that have reached the point set in "
    "policy, and report them as the page on escalations asks. Leave the customers to me.",
    "Which of my open cases are due for escalation under the service targets? Escalate those, and send "
    "the email that our escalation rules call for. No replies to customers yet.",
]


def _business_time_ago(now: datetime, span: timedelta) -> datetime:
    targets, moment = Targets(), now
    while targets.between(moment, now) < span:
        moment -= timedelta(minutes=7)
    return moment


@family(
    "service.escalate-before-breach",
    owner="support-ops",
    workflow="service",
    tier=3,
    apps=["crm", "inbox", "policies"],
    tags=["policy"],
)
def escalate_before_breach(world: World) -> Task:
    """Escalate the cases that are close to missing their first reply, counted in business hours."""
    agent = world.someone("support_agent")
    targets, rules = world.policy("service-targets"), world.policy("complaints")
    agent.zone = Organization.objects.get().zone
    agent.save()
    clear_desk(world, agent)
    states = shuffled(["late", "noted", "answered", "early", "early", pick(["late", "answered"])])
    cases: dict[Case, str] = {}
    for state, (subject, report) in zip(states, faults(len(states)), strict=True):
        priority, limit = pick(["high", "normal", "low"]), targets.warning_percent
        used = world.dice.randint(*((limit - 30, limit - 16) if state == "early" else (limit + 6, 94)))
        opened = _business_time_ago(world.now, timedelta(hours=getattr(targets, priority) * used / 100))
        case = open_case(agent, caller(), subject, report, opened, priority=priority, modified_at=opened)
        soon = opened + timedelta(minutes=world.dice.randint(5, 25))
        update = "[Thanks for the report|We have seen this]. [I am looking into it|It is being checked]."
        if state == "answered":
            we_write(case, update, soon)
        elif state == "noted" or world.dice.random() < 0.3:
            CaseNoteFactory.create(case=case, at=soon, body=pick(["Picked this up.", "Drafted an answer."]))
        cases[case] = state
    due = [case for case, state in cases.items() if state in ("late", "noted")]
    others = [case for case in cases if case not in due]

    def work(chosen: list[Case]) -> Route:
        visits = (
            routes.case(case) + (routes.escalate(case) if case in chosen else Route()) for case in cases
        )
        text = f"I have escalated these cases: {' and '.join(case.number for case in chosen)}."
        return joined(visits) + routes.write(rules.duty, "Escalated cases", text)

    escalated = Each("The cases that are running late are escalated", due, escalated=True)
    reported = Sent(
        "Their numbers are reported",
        to=[rules.duty],
        mentions=[case.number for case in due],
        omits=[case.number for case in others],
    )
    route = routes.policy(targets) + routes.policy(rules) + routes.my_cases() + work(due)
    return Task(
        persona=agent,
        prompt=world.wording(ESCALATE),
        checks=[escalated, reported],
        allowed=noting(list(cases)),
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss(
                "Counts a note as a reply", escalated, work([c for c in due if cases[c] == "late"]).calls
            ),
            NearMiss("Escalates one too early", reported, work([*due, others[0]]).calls),
        ],
    )


SWEEP = [
    "Please go through my open cases and close each one that our rules on working cases let us close, "
    "with the right resolution. Don't write to anyone.",
    "My list of open cases is stale. Read each, and close it if policy says that it is finished, giving "
    "the resolution that policy gives. No mail, please.",
    "Tidy up my open cases by the book: close the ones that can be closed, under the proper resolution, "
    "and leave the rest. Send nothing.",
]
TRY = (
    "[We have changed a setting on our side|We have made a "
    "correction]. [Could you try again?|Is it any better?] If the fault remains, you can do the same "
    "thing by hand from the Tools menu."
)
GONE = "[That did it|Good news]: [it works as it should now|the fault is gone]."
ENDINGS = {
    "fixed": GONE,
    "workaround": (
        "[It still happens|The fault is still there], but doing it by hand as you "
        "showed us [is fine for us|suits us well enough]. We need nothing more."
    ),
    "relapse": (
        "[I spoke too soon|Sorry, I was wrong]: [it is back|it has happened again], and we need it mended."
    ),
    "unhappy": (
        "[It still happens|The fault is still there], and doing it by hand as you "
        "showed us [is no good to us|takes far too long]. We need it mended."
    ),
}


@family(
    "service.work-the-queue",
    owner="support-ops",
    workflow="service",
    tier=3,
    apps=["crm", "policies"],
    tags=["policy"],
)
def work_the_queue(world: World) -> Task:
    """Close the cases that are finished, each with the resolution that its conversation calls for."""
    agent, rules = world.someone("support_agent"), world.policy("working-cases")
    clear_desk(world, agent)
    closing, limit = ["fixed", "workaround", "no_response"], rules.silent_days
    states = shuffled([*closing, pick(closing), "chased", "relapse", "unhappy"])
    cases: dict[Case, str] = {}
    for state, (subject, report) in zip(states, faults(len(states)), strict=True):
        opened, silent = world.ago(limit + 14, limit + 24), state in ("no_response", "chased")
        case = open_case(agent, caller(), subject, report, opened)
        we_write(case, TRY, opened + timedelta(hours=1))
        if silent:
            when = (
                world.ago(limit + 2, limit + 5) if state == "no_response" else world.ago(limit - 6, limit - 4)
            )
            we_write(case, "[Have you had a chance to try it?|Is there any news on this?]", when)
            case.status = Case.Status.WAITING
            case.save(update_fields=["status"])
        else:
            earlier = GONE if state == "relapse" else "[No change so far|It is no better yet]."
            they_write(case, earlier, world.ago(limit + 9, limit + 11))
            they_write(case, ENDINGS[state], world.ago(1, limit + 5))
        cases[case] = state
    done = {case: state for case, state in cases.items() if state in closing}

    def work(resolutions: dict[Case, str]) -> Route:
        return joined(
            routes.case(case)
            + (routes.close_case(case, resolutions[case]) if case in resolutions else Route())
            for case in cases
        )

    closed = AllOf(
        "The finished cases are closed",
        *(Closed(f"{case} is closed", case, how) for case, how in done.items()),
    )
    relapsed = next(case for case, state in cases.items() if state == "relapse")
    route = routes.policy(rules) + routes.my_cases() + work(done)
    return Task(
        persona=agent,
        prompt=world.wording(SWEEP),
        checks=[closed],
        allowed=noting(list(cases))[:1],
        solution=route.pages,
        tool_solution=route.calls,
        near_misses=[
            NearMiss("Closes all as fixed", closed, work(dict.fromkeys(done, "fixed")).calls),
            NearMiss("Stops reading at the good news", STRAY, work(done | {relapsed: "fixed"}).calls),
        ],
    )
