"""A small data set in LoCoMo's layouts."""

import json
import zipfile

CORRECT = {"verdict": "correct", "failure_mode": None, "rationale": "It matches."}
_PER_CATEGORY = 9


def incorrect(mode):
    return {"verdict": "incorrect", "failure_mode": mode, "rationale": "It differs."}


def conversation(number):
    """Each question has a word that only its evidence has. Two of them cannot be used."""
    flat = {"speaker_a": "A", "speaker_b": "B", "qa": [], "session_9_date_time": "no session"}
    for category in range(1, 6):
        flat[f"session_{category}_date_time"] = f"{category} May, 2023"
        turns = flat[f"session_{category}"] = []
        for at in range(1, _PER_CATEGORY + 1):
            thing, turn = f"thing{number}x{category}x{at}", f"D{category}:{at}"
            turns.append({"speaker": "B", "dia_id": turn, "text": f"My {thing} weighs\n{at}0 kg."})
            answer = {"adversarial_answer" if category == 5 else "answer": at * 10}
            asked = {"question": f"How heavy is {thing}?", "evidence": [turn], "category": category}
            flat["qa"].append(asked | answer)
    flat["session_1"][0]["blip_caption"] = "a café"
    for evidence in ([], ["D1:1", "D1:2; D1:3"]):
        flat["qa"].append({"question": "Why?", "answer": "So", "evidence": evidence, "category": 4})
    return flat


def write_folder(folder):
    for number in (26, 30):
        folder.write(f"unpacked/data/v2/{number}.json", json.dumps(conversation(number)))
    return folder / "unpacked"


def write_zip(folder):
    with zipfile.ZipFile(folder / "locomo10.zip", "w") as archive:
        for number in (30, 26):
            archive.writestr(f"data/v2/{number}.json", json.dumps(conversation(number)))
            archive.writestr(f"__MACOSX/data/v2/._{number}.json", b"\0\5\26\7")
    return folder / "locomo10.zip"


def write_single(folder):
    flats = {f"conv-{number}": conversation(number) for number in (30, 26)}
    rows = [
        {"sample_id": name, "qa": flat.pop("qa"), "conversation": flat}
        for name, flat in flats.items()
    ]
    text = json.dumps(rows, indent=1, sort_keys=True, ensure_ascii=False)
    return folder.write("locomo10.json", "\ufeff" + text.replace("\n", "\r\n"))
