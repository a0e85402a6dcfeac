"""Train a language model on deskgym's tasks, in tool mode, with TRL's GRPO trainer. See docs/trl.md."""

import argparse
import json
from collections.abc import Callable
from typing import Any, Literal

import deskgym

INSTRUCTIONS = """\
You work in a company that has a CRM, an inbox, a calendar and written policies.
Do the request below, and change nothing else. Follow the company's policies.
Read about a workplace tool with `describe`, and use it with `call`. When you are done, use `finish`."""


class Workplace:
    """One rollout at a time. TRL offers the model each public method but `reset` and `get_reward`.

    TRL fixes those tools for the whole run, while the workplace's differ by role. So they go through `call`.
    """

    def __init__(self, gym: deskgym.Gym, lineage: str, checkpoint: Callable[[], str]) -> None:
        self._gym, self._lineage, self._checkpoint = gym, lineage, checkpoint
        self._episode: deskgym.Episode | None = None

    def reset(self, task: str, seed: int, **_: object) -> str:
        """TRL gives each rollout of a group the same row, and adds the result to the row's prompt."""
        labels = {"lineage": self._lineage, "checkpoint": self._checkpoint()}
        try:
            self._episode = episode = self._gym.episode(task, seed, mode="tools", **labels)
        except deskgym.Outage as outage:
            self._episode = None
            return f"The workplace is down: {outage}"
        files = [f"The file {name}:\n{file.decode(errors='replace')}" for name, file in episode.files.items()]
        tools = f"Workplace tools: {', '.join(tool.name for tool in episode.tools)}"
        return "\n\n".join([episode.prompt, *files, tools])

    def get_reward(self) -> float | None:
        """An errored episode gives None, which TRL leaves out of its group's mean."""
        return self._episode.finish().reward if self._episode else None

    def describe(self, tool: str) -> str:
        """Say what a workplace tool does, and what arguments it takes.

        Args:
            tool: Its name.
        """
        found = (each.model_dump_json() for each in self._playing().tools if each.name == tool)
        return next(found, f"There is no tool named {tool}.")

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        """Use a workplace tool.

        Args:
            tool: Its name.
            arguments: Its arguments.
        """
        return self._step(type="call", tool=tool, arguments=arguments)

    def ask(self, text: str) -> str:
        """Ask the requester, when the request is unclear.

        Args:
            text: The question.
        """
        return self._step(type="ask", text=text)

    def wait(self, minutes: int) -> str:
        """Let time pass.

        Args:
            minutes: How long.
        """
        return self._step(type="wait", minutes=minutes)

    def finish(
        self, answer: str | None = None, outcome: Literal["done", "declined", "could_not"] = "done"
    ) -> str:
        """End the work.

        Args:
            answer: The value alone, if you were asked a question.
            outcome: How it ended.
        """
        return self._step(type="finish", answer=answer, outcome=outcome)

    def _playing(self) -> deskgym.Episode:
        """TRL shows the model whatever a tool raises, and carries on."""
        if self._episode is None:
            raise deskgym.ServerError("The workplace is down.")
        return self._episode

    def _step(self, **action: object) -> str:
        step = self._playing().step(action)
        if step.done:
            return "The work has ended. Use no more tools."
        return step.observation.error or json.dumps(step.observation.result, ensure_ascii=False)


def rows(gym: deskgym.Gym, *patterns: str, prompts: int, rollouts: int, lineage: str) -> list[dict[str, Any]]:
    """The sampler never draws a held-out task."""
    prompt = [{"role": "system", "content": INSTRUCTIONS}, {"role": "user", "content": ""}]
    groups = gym.sample(*patterns, prompts=prompts, rollouts=rollouts, lineage=lineage)
    return [{"prompt": prompt, "task": group.task, "seed": group.seed} for group in groups]


def train(gym: deskgym.Gym, options: argparse.Namespace) -> None:
    # Imported here, so that the rest can be used and tested without them.
    import torch
    from datasets import Dataset
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer
    from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling

    tokenizer = AutoTokenizer.from_pretrained(options.model)
    if not supports_tool_calling(tokenizer):
        # SmolLM2's template has no tools. Qwen's has, and marks turns with the same tokens.
        tokenizer.chat_template = qwen2_5_chat_template
    lineage, rollouts = options.lineage, options.rollouts
    drawn = rows(gym, *options.patterns, prompts=options.updates, rollouts=rollouts, lineage=lineage)
    trainer = GRPOTrainer(
        model=options.model,
        processing_class=tokenizer,
        train_dataset=Dataset.from_list(drawn),
        environment_factory=lambda: Workplace(gym, lineage, lambda: f"{lineage}-{trainer.state.global_step}"),
        args=GRPOConfig(
            output_dir=options.out,
            max_steps=options.updates,
            num_generations=rollouts,
            per_device_train_batch_size=1,
            gradient_accumulation_steps=rollouts,
            max_completion_length=options.tokens,
            bf16=torch.cuda.is_available(),
            logging_steps=1,
            log_completions=True,
            save_strategy="no",
        ),
    )
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="Tasks to draw from, such as 'crm.*'.")
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--updates", type=int, default=2, help="Each learns from one group.")
    parser.add_argument("--rollouts", type=int, default=4, help="The size of a group.")
    parser.add_argument("--tokens", type=int, default=4096, help="For all turns of a rollout, with results.")
    parser.add_argument("--lineage", default="trl", help="Checkpoints are LINEAGE-0, LINEAGE-1 and so on.")
    parser.add_argument("--out", default="trl-model", help="The folder for the trained model.")
    options = parser.parse_args()
    with deskgym.launch() as gym:
        train(gym, options)
    print(f"The model is in {options.out}. For its scores: deskgym ledger --lineage {options.lineage}")
