# OpenEnv's manifest for `deskgym openenv`. See docs/openenv.md.
spec_version: 1
name: deskgym
version: 0.1.0
description: A CRM, inbox and calendar workplace for browser and tool agents.
runtime: fastapi
port: 8002

validation:
  reward:
    # Of graded tasks. A manifest needs a best reward, and a continuous task has none.
    range: [0, 1]
    oracle_tolerance: 0
    # Doing nothing earns 0, and a pass at least 0.5.
    floor_margin: 0.5
  resources:
    cpu: 2
    memory_mb: 4096
    disk_mb: 4096
    episode_timeout_s: 3600
  capabilities:
    verifier:
      kind: reward_channel
    task_api: true
  types:
    tags: [browser, tool-use]
