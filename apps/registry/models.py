"""What outlives an episode's file."""

from django.conf import settings
from django.db import models


def this_node() -> str:
    node: str = settings.NODE
    return node


class Run(models.Model):
    id = models.CharField(primary_key=True, max_length=16)
    agent = models.CharField(max_length=200)
    checkpoint = models.CharField(max_length=200, blank=True)
    lineage = models.CharField(max_length=200, blank=True, default="")
    purpose = models.CharField(max_length=10, default="policy")
    created_at = models.DateTimeField(auto_now_add=True)

    settings = models.JSONField(null=True, help_text="Of a planned run: how its rollouts are played.")
    distributed = models.BooleanField(default=False)
    cancelled = models.BooleanField(default=False)
    dispatched_at = models.DateTimeField(null=True)


class Instance(models.Model):
    """A concrete task, exactly as its episodes were given it. It never changes."""

    key = models.CharField(primary_key=True, max_length=64)
    task = models.CharField(max_length=200, db_index=True)
    version = models.CharField(max_length=32)
    seed = models.PositiveIntegerField()
    salt = models.CharField(max_length=12, blank=True, default="", help_text="Tells private salts apart.")
    document = models.TextField()


class Episode(models.Model):
    id = models.CharField(primary_key=True, max_length=16)
    instance = models.ForeignKey(Instance, models.PROTECT, related_name="episodes")
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="episodes")
    forked_from = models.ForeignKey("self", models.SET_NULL, null=True, related_name="forks")
    checkpoint = models.CharField(max_length=200, blank=True)
    partition = models.CharField(max_length=10, default="train", help_text="The task's, as it started.")
    judge = models.CharField(max_length=220, default="none", help_text="With its version.")
    action_schema = models.PositiveSmallIntegerField(default=1)
    options = models.JSONField(help_text="The request that started it.")
    origin = models.CharField(max_length=300, help_text="The world port that serves it.")
    node = models.CharField(
        max_length=16, default=this_node, help_text="The data folder that holds its file."
    )
    ticket = models.CharField(max_length=64)
    zone = models.CharField(max_length=60)
    step_limit = models.PositiveIntegerField()
    started_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(help_text="No earlier than this: each sign of life puts it off.")

    earned = models.FloatField(default=0, help_text="The sum of the step rewards so far.")

    status = models.CharField(max_length=10, default="live")
    ending = models.CharField(max_length=20, blank=True)
    ended_at = models.DateTimeField(null=True, db_index=True)
    steps = models.PositiveIntegerField(default=0)
    reward = models.FloatField(null=True)
    rubric = models.CharField(max_length=12, blank=True, help_text="Skipped scores are kept apart by this.")
    verdict = models.JSONField(null=True)
    usage = models.JSONField(default=dict)
    pruned = models.BooleanField(default=False, help_text="Its trace has been deleted.")

    class Meta:
        indexes = [models.Index(fields=["status", "expires_at"])]


class Rollout(models.Model):
    """One episode that a planned run needs. Any number may error, and one is graded."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="rollouts")
    place = models.PositiveIntegerField()
    task = models.CharField(max_length=200)
    version = models.CharField(max_length=32)
    seed = models.PositiveIntegerField()
    number = models.PositiveIntegerField()

    state = models.CharField(
        max_length=10, default="waiting", help_text="Or playing, or its verdict's status."
    )
    attempt = models.PositiveIntegerField(default=0)
    last_attempt = models.PositiveIntegerField(help_text="If this one errors, it is not tried again.")
    held_until = models.DateTimeField(null=True, db_index=True, help_text="From a claim until its episode.")
    episode = models.OneToOneField(Episode, models.PROTECT, null=True, related_name="rollout")
    seconds = models.FloatField(default=0)
    note = models.TextField(blank=True)
    error = models.TextField(blank=True, help_text="Why it has no episode.")

    class Meta:
        indexes = [models.Index(fields=["state", "run", "place"])]
        constraints = [models.UniqueConstraint(fields=["run", "place"], name="one_rollout_a_place")]


class StoredFile(models.Model):
    name = models.CharField(primary_key=True, max_length=200)
    content = models.BinaryField()


class Criterion(models.Model):
    """One that some task's rubric has, so that labels can name it."""

    version = models.CharField(max_length=12, unique=True)
    document = models.JSONField()


class Opinion(models.Model):
    """A judge's answer, keyed by the judge, the criterion and the text."""

    key = models.CharField(primary_key=True, max_length=64)
    met = models.BooleanField()
    reason = models.TextField()


class Calibration(models.Model):
    """It holds for one judge, one version of a criterion and one release of the model under test."""

    judge = models.CharField(max_length=220)
    criterion = models.CharField(max_length=60, db_index=True)
    version = models.CharField(max_length=12)
    policy = models.CharField(max_length=200)
    standing = models.CharField(max_length=10)
    figures = models.JSONField()
    measured_at = models.DateTimeField(auto_now_add=True)


class Score(models.Model):
    """An episode's line in the ledger. It outlives the trace, and a re-score adds another beside it."""

    episode = models.ForeignKey(Episode, models.PROTECT, related_name="scores")
    task = models.CharField(max_length=200)
    version = models.CharField(max_length=32)
    seed = models.PositiveIntegerField()
    instance = models.CharField(max_length=16)
    checkpoint = models.CharField(max_length=200, blank=True, db_index=True)
    lineage = models.CharField(max_length=200, blank=True)
    purpose = models.CharField(max_length=10)
    partition = models.CharField(max_length=10)
    mode = models.CharField(max_length=10)
    judge = models.CharField(max_length=200)

    status = models.CharField(max_length=10)
    reward = models.FloatField(null=True)
    continuous = models.BooleanField(db_default=False, default=False, help_text="It is in no pass rate.")
    components = models.JSONField(null=True, help_text="The verdict's, if the task is continuous.")
    rubric = models.CharField(max_length=12, blank=True)
    rubric_score = models.FloatField(null=True)
    written = models.PositiveIntegerField(default=0, help_text="How many characters the judge read.")
    calibrated = models.BooleanField(default=False)
    violations = models.PositiveIntegerField(default=0)
    attempts = models.PositiveIntegerField(default=0)
    steps = models.PositiveIntegerField(default=0)
    solution_steps = models.PositiveIntegerField(default=0, help_text="The shortest in the episode's mode.")
    unseen = models.JSONField(null=True, help_text="Needed facts that it never saw. Null until looked into.")

    valid = models.BooleanField(default=True)
    invalid_because = models.CharField(max_length=200, blank=True)
    old_verdict = models.JSONField(null=True, help_text="Kept here once the score is invalid.")

    class Meta:
        indexes = [models.Index(fields=["lineage", "task", "version"])]
        constraints = [
            models.UniqueConstraint(
                fields=["episode"], condition=models.Q(valid=True), name="one_valid_score"
            )
        ]


class Placement(models.Model):
    """What holds for a family in every lineage."""

    task = models.CharField(primary_key=True, max_length=200)
    partition = models.CharField(max_length=10, blank=True, help_text="Blank leaves the shipped split.")
    trained = models.BooleanField(default=False, help_text="It was once sampled, exported or trained on.")


class Lineage(models.Model):
    name = models.CharField(primary_key=True, max_length=200)
    rules = models.JSONField(default=dict)


class Move(models.Model):
    lineage = models.CharField(max_length=200)
    task = models.CharField(max_length=200)
    version = models.CharField(max_length=32)
    source = models.CharField(max_length=10)
    target = models.CharField(max_length=10)
    checkpoints = models.JSONField()
    rollouts = models.PositiveIntegerField()
    passed = models.PositiveIntegerField()
    last_score = models.BigIntegerField(help_text="Scores up to this one have been used as evidence.")
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["lineage", "task"])]


class Benchmark(models.Model):
    name = models.CharField(max_length=200)
    checkpoint = models.CharField(max_length=200)
    score = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "checkpoint"], name="one_benchmark_score")]


class Review(models.Model):
    episode = models.OneToOneField(Episode, models.PROTECT, primary_key=True, related_name="review")
    finding = models.CharField(max_length=20)
    note = models.TextField(blank=True)
    by = models.CharField(max_length=200, blank=True, default="")
    at = models.DateTimeField(auto_now=True)


class Labelling(models.Model):
    """Whether a reviewer finds a criterion met. It keeps the text, so that it outlives the trace."""

    episode = models.ForeignKey(Episode, models.PROTECT, related_name="labels")
    criterion = models.CharField(max_length=60)
    version = models.CharField(max_length=12)
    text = models.TextField()
    context = models.TextField(blank=True)
    met = models.BooleanField()
    by = models.CharField(max_length=200)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["episode", "criterion"], name="one_label")]


class Footprint(models.Model):
    """The pages and services that a task's solution used."""

    task = models.CharField(max_length=200)
    version = models.CharField(max_length=32)
    kind = models.CharField(max_length=10)
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task", "version", "kind", "name"], name="one_footprint")
        ]
