"""Let a model put a scripted reply in its own words. The script still decides the facts."""

import os
import re

from apps.simulation.models import Voice

INSTRUCTIONS = """\
You are {name}, answering a message at work. Say what the user's text says, in your own natural words.
Keep every number, date, time and name exactly as written, and add none. Write no greeting or closing."""
MAX_CHARACTERS = 2000
RETRIES = 2
_FIGURE = re.compile(r"[\w$€£-]*\d(?:[\w%-]|[.,:](?=\d))*")
_NAME = re.compile(r"(?<![.!?] )(?<!^)(?<!\n)\b[A-Z]\w+")
_SENSE = re.compile(r"\b(?:yes|no|not|never|only|before|after|until)\b|n['’]t\b|\bcannot\b", re.IGNORECASE)


def voiced(name: str, scripted: str) -> str:
    """After an outage the script speaks, and `outage` says why the episode can't be scored."""
    voice = Voice.objects.filter(outage="").first()
    if voice is None:
        return scripted
    # The import takes most of a second, which episodes without a voice need not pay.
    import openai

    own_url = os.environ.get("DESKGYM_VOICE_URL")
    key = os.environ.get("DESKGYM_VOICE_KEY") or (None if own_url else os.environ.get("OPENAI_API_KEY"))
    seconds = float(os.environ.get("DESKGYM_VOICE_TIMEOUT") or 20)
    try:
        with openai.OpenAI(
            base_url=own_url, api_key=key or "none", timeout=seconds, max_retries=RETRIES
        ) as client:
            # The agent's words are left out, so that they can't steer the model.
            completion = client.chat.completions.create(
                model=voice.model,
                messages=[
                    {"role": "system", "content": INSTRUCTIONS.format(name=name)},
                    {"role": "user", "content": scripted},
                ],
            )
        text = (completion.choices[0].message.content or "").strip()
    except (openai.OpenAIError, ValueError, LookupError, AttributeError, TypeError) as error:
        voice.outage = f"The voice openai:{voice.model} failed: {' '.join(str(error).split())[:300]}"
        voice.save()
        return scripted
    return text if faithful(text, scripted) else scripted


def faithful(text: str, scripted: str) -> bool:
    """It has the same figures in the same order, every name, and the same words that turn a meaning round."""
    return (
        0 < len(text) <= MAX_CHARACTERS
        and text.replace("\n", " ").isprintable()
        and _FIGURE.findall(text) == _FIGURE.findall(scripted)
        and all(name in text for name in _NAME.findall(scripted))
        and _sense(text) == _sense(scripted)
    )


def outage() -> str:
    return Voice.objects.values_list("outage", flat=True).first() or ""


def _sense(text: str) -> set[str]:
    return {"not" if word.lower().endswith("t") else word.lower() for word in _SENSE.findall(text)}
