"""Play two episodes side by side through Gymnasium: python examples/gymnasium_loop.py

Two scripts stand in for your policy. One gives the task's own solution, and the other gives up at once.
"""

import os

import gymnasium

import deskgym
import deskgym.adapters.gymnasium  # registers deskgym/Desk-v0

TASK, SEED = "crm.open-pipeline", 0

with deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch() as gym:
    solution = gym.task(TASK, SEED).solutions[0].actions
    scripts = [[action.model_dump_json() for action in solution], ['{"type": "finish"}']]

    envs = gymnasium.make_vec(
        "deskgym/Desk-v0", num_envs=2, task=TASK, observe="tree", url=gym.url, token=gym.token
    )
    observations, infos = envs.reset(seed=[SEED, SEED])
    print(observations["prompt"][0])
    while any(scripts):
        # An environment that has ended resets itself at the next step, whatever the action.
        actions = [script.pop(0) if script else '{"type": "scroll", "dy": 400}' for script in scripts]
        observations, rewards, terminated, truncated, infos = envs.step(actions)
        for ended in (terminated | truncated).nonzero()[0]:
            print(f"{infos['verdict'][ended]}\nReward {rewards[ended]}")
    envs.close()
