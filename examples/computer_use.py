"""Your own loop for a computer-use model of OpenAI's: python examples/computer_use.py MODEL [TASK]

It needs OPENAI_API_KEY, or OPENAI_BASE_URL and any key. The model's last message is its answer.
"""

import base64
import os
import sys

import openai

import deskgym
from deskgym.adapters.computer_use import Translator

MOST_REPLIES = 60


def perform(call, translator, episode):
    """Gives the reason if an action failed."""
    for theirs in call.actions or [call.action]:
        try:
            actions = translator.openai(theirs)
        except deskgym.BadInput as refusal:
            return str(refusal)
        for action in actions:
            step = episode.step(action)
            if step.done or step.observation.error:
                return step.observation.error
    return None


def play(client, model, episode):
    translator, news, previous = Translator(), [{"role": "user", "content": episode.prompt}], {}
    for _ in range(MOST_REPLIES):
        response = client.responses.create(model=model, tools=[{"type": "computer"}], input=news, **previous)
        call = next((item for item in response.output if item.type == "computer_call"), None)
        if call is None:
            return episode.finish(response.output_text)
        problem = perform(call, translator, episode)
        if episode.done:
            break
        image = base64.b64encode(episode.observe().screenshot).decode()
        output = {"type": "computer_screenshot", "image_url": f"data:image/jpeg;base64,{image}"}
        news = [{"type": "computer_call_output", "call_id": call.call_id, "output": output}]
        if problem:
            news.append({"role": "user", "content": f"Error: {problem}"})
        previous = {"previous_response_id": response.id}
    return episode.finish()


def main(model, task="crm.new-mobile"):
    gym = deskgym.connect() if os.environ.get("DESKGYM_URL") else deskgym.launch()
    # If the model's endpoint raises, leaving this block ends the episode as errored.
    with gym, gym.episode(task, observe="screenshot") as episode:
        print(play(openai.OpenAI(), model, episode))


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
