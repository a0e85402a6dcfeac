"""What Prometheus reads. Counts are this server's, since it started."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)

STARTING = Histogram("deskgym_start_seconds", "Time to start an episode.", buckets=_SECONDS)
GRADING = Histogram("deskgym_grade_seconds", "Time to grade an episode, with its judge.", buckets=_SECONDS)
STEPS = Counter("deskgym_steps", "Steps recorded.")
ENDED = Counter("deskgym_episodes_ended", "Episodes ended.", ["status", "ending"])
REFUSED = Counter("deskgym_episodes_refused", "Starts refused for want of capacity or disk.")
LIVE = Gauge("deskgym_episodes_live", "Live episodes on this node.")
CAPACITY = Gauge("deskgym_episodes_capacity", "How many live episodes this node takes.")
FREE = Gauge("deskgym_disk_free_bytes", "Free space in the episode folder.")
WAITING = Gauge("deskgym_rollouts_waiting", "Rollouts that wait for a worker, in the whole registry.")
