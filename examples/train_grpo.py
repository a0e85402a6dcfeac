"""Train a small policy to run the territory, with group-relative advantages, on the CPU.

    python examples/train_grpo.py --seed 0 --reward dense

Each update plays one new market several times, and moves the policy towards the choices that did better than
the rest of their group. It needs the `examples` extra, for matplotlib.
"""

import argparse
import asyncio
import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import deskgym
from deskgym import territory

OPTIONS = {
    "price": [0.65, 0.75, 0.85, 0.95, 1.05, 1.15],  # as a share of the list price
    "stock": [0, 5, 12, 22, 40],  # units of each product, for each week until a delivery
    "campaign": [0, 150, 300, 700, 1400],  # dollars for each segment
    "visits": [0, 2, 4],
    **dict.fromkeys(("problem", "billing", "question"), (None, "replace", "credit", "advise")),
}
# Paid each week; paid at the end; and paid each week, less a charge for breaking the company's policy.
REWARDS = {"dense": "dense", "sparse": "sparse", "compliant": {"compliance": 1}}
UNSEEN = range(10)
TRAINING = (1_000, 1_000_000)
DISCOUNT, LEARNING_RATE, PULL = 0.9, 0.6, 0.005


def features(seen):
    return np.array([1, seen["week"] / seen["weeks"] - 0.5, min(seen["cash"] / 20_000, 1) - 0.5])


class Policy:
    """A softmax over the options of each choice. It starts by choosing at random."""

    def __init__(self):
        self.weights = {name: np.zeros((len(options), 3)) for name, options in OPTIONS.items()}
        self.updates = 0

    def learn(self, group, advantages):
        """The episodes are this policy's own, so there is no ratio to clip."""
        self.updates += 1
        for name, weights in self.weights.items():
            steps = [
                advantage * week[name]
                for rollout, own in zip(group, advantages, strict=True)
                for week, advantage in zip(rollout.scores, own, strict=False)
                if name in week
            ]
            # The pull towards the first policy keeps an early favourite from shutting out the rest.
            weights += LEARNING_RATE * sum(steps) / len(group) - PULL * weights


@dataclass
class Rollout:
    """A strategy that samples from the policy, and keeps the gradient of each choice's log-probability."""

    policy: Policy
    dice: np.random.Generator
    scores: list = field(default_factory=list)
    rewards: list = field(default_factory=list)
    profit: float = 0

    def choose(self, name, seen):
        odds = np.exp(self.policy.weights[name] @ features(seen))
        chances = odds / odds.sum()
        chosen = self.dice.choice(len(chances), p=chances)
        self.scores[-1][name] = np.outer(np.eye(len(chances))[chosen] - chances, features(seen))
        return OPTIONS[name][chosen]

    def __call__(self, seen):
        self.scores.append({})
        price, stock, campaign, visits = (self.choose(name, seen) for name in list(OPTIONS)[:4])
        remedies = {
            kind: self.choose(kind, seen) for kind in sorted({case["type"] for case in seen["cases"]})
        }
        products = {each["name"]: each for each in seen["products"]}
        wanted = {
            name: max(stock * (each["delivery_weeks"] + 1) - each["in_stock"] - each["on_order"], 0)
            for name, each in products.items()
        }
        spare = max(seen["cash"] - 2 * seen["running_cost"], 0)
        campaign = int(min(campaign, spare / len(seen["segments"])))
        cost = sum(products[name]["cost"] * count for name, count in wanted.items())
        afforded = min((spare - campaign * len(seen["segments"])) / (cost or 1), 1)
        in_stock = [e for e in seen["enquiries"] if e["quantity"] <= products[e["product"]]["in_stock"]]
        unhappiest = sorted(seen["customers"], key=lambda each: each["satisfaction"])
        return {
            "quotes": {e["customer"]: round(price * products[e["product"]]["list_price"]) for e in in_stock},
            "orders": {name: int(afforded * count) for name, count in wanted.items()},
            "campaigns": {each["name"]: campaign for each in seen["segments"]},
            "visits": [each["customer"] for each in unhappiest[:visits]],
            "answers": {c["customer"]: remedies[c["type"]] for c in seen["cases"] if remedies[c["type"]]},
        }


def advantages(group, discount):
    """For each rollout and week: what followed, against what followed in the rest of the group."""
    weeks = max(len(each.rewards) for each in group)
    returns = np.array([each.rewards + [0] * (weeks - len(each.rewards)) for each in group], dtype=float)
    for week in reversed(range(weeks - 1)):
        returns[:, week] += discount * returns[:, week + 1]
    return (returns - returns.mean(axis=0)) / (returns.std(axis=0) + 1e-8)


async def play(gym, seed, strategy, **options):
    """The weekly rewards and the profit. An outage raises: it must never be learned from as a loss."""
    async with gym.episode(territory.TASK, seed, mode="tools", **options) as episode:
        rewards = await territory.play(episode, strategy)
    if episode.verdict.status == "errored":
        raise deskgym.ServerError(episode.verdict.error)
    return rewards, episode.verdict.components["profit"]


async def roll_out(gym, policy, seeds, dice, **options):
    group = [Rollout(policy, own) for own in dice.spawn(len(seeds))]
    played = [play(gym, seed, each, **options) for seed, each in zip(seeds, group, strict=True)]
    for each, outcome in zip(group, await asyncio.gather(*played), strict=True):
        each.rewards, each.profit = outcome
    return group


async def train(gym, args):
    policy, dice, name = Policy(), np.random.default_rng(args.seed), f"grpo-{args.reward}-{args.seed}"
    unseen, profits, curve = UNSEEN[: args.markets], {}, []

    async def measure():
        checkpoint = f"{name}-{policy.updates:03}-unseen"
        return [each.profit for each in await roll_out(gym, policy, unseen, dice, checkpoint=checkpoint)]

    profits["before"] = await measure()
    for update in range(args.updates):
        seeds, checkpoint = [int(dice.integers(*TRAINING))] * args.group, f"{name}-{update:03}"
        group = await roll_out(gym, policy, seeds, dice, reward=REWARDS[args.reward], checkpoint=checkpoint)
        # With one payment at the end, a discount would only hide it from the early weeks.
        policy.learn(group, advantages(group, 1 if args.reward == "sparse" else DISCOUNT))
        curve.append(float(np.mean([each.profit for each in group])))
        print(f"update {update + 1}/{args.updates}: mean profit {curve[-1]:,.0f}", file=sys.stderr)
    profits["after"] = await measure()
    for baseline in ("idle", "heuristic"):
        options = {"checkpoint": baseline, "purpose": "scripted"}
        played = [play(gym, seed, territory.BASELINES[baseline], **options) for seed in unseen]
        profits[baseline] = [profit for _, profit in await asyncio.gather(*played)]

    means = {
        each: round(float(np.mean(profits[each])), 2) for each in ("idle", "before", "after", "heuristic")
    }
    weights = {choice: each.tolist() for choice, each in policy.weights.items()}
    args.out.mkdir(parents=True, exist_ok=True)
    (args.out / f"{name}.json").write_text(
        json.dumps({"profits": profits, "curve": curve, "weights": weights})
    )
    plot(curve, means, args.out / f"{name}.png")
    print(f"The weights and the curve are in {args.out / name}.json and .png.", file=sys.stderr)
    return means


def plot(curve, means, path):
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes, updates = figure.subplots(), range(1, len(curve) + 1)
    axes.plot(updates, curve, ".", alpha=0.4, label="each group")
    axes.plot(updates, [np.mean(curve[max(n - 10, 0) : n]) for n in updates], color="C0", label="mean of ten")
    for baseline, colour in (("heuristic", "C2"), ("idle", "C3")):
        axes.axhline(means[baseline], color=colour, linestyle="--", label=baseline)
    axes.axhline(0, color="black", linewidth=0.5)
    axes.set(xlabel="Update", ylabel="Profit, $")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(path, dpi=130)


async def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seed", type=int, default=0, help="of the training")
    parser.add_argument("--reward", choices=list(REWARDS), default="dense", help="how the policy is paid")
    parser.add_argument("--updates", type=int, default=50)
    parser.add_argument("--group", type=int, default=4, help="episodes in an update")
    parser.add_argument(
        "--markets", type=int, default=len(UNSEEN), help="how many unseen seeds to measure on"
    )
    parser.add_argument("--out", type=Path, default=Path("grpo"), help="the folder for weights and curves")
    parser.add_argument("--json", action="store_true", help="print the mean profits as JSON")
    args = parser.parse_args()
    if args.group < 2 or args.updates < 1 or args.seed < 0 or not 1 <= args.markets <= len(UNSEEN):
        parser.error(
            f"It takes a group of 2 or more, an update, a seed from 0 and 1 to {len(UNSEEN)} markets."
        )
    async with deskgym.aio.connect() if os.environ.get("DESKGYM_URL") else deskgym.aio.launch() as gym:
        means = await train(gym, args)
    print(
        json.dumps(means)
        if args.json
        else "\n".join(f"{name:10}{mean:>10,.0f}" for name, mean in means.items())
    )


if __name__ == "__main__":
    asyncio.run(main())
