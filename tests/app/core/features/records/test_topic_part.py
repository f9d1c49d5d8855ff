from ktw_tui.core.features.records import editor, resolve
from ktw_tui.core.features.records.topic_part import TopicPart
from ktw_tui.core.system.errors import BadInput, Refused

FIELDS = "**Type:** decision\n**Status:** open\n**Evidence:** inferred\n"
CONTRADICTED = f"{FIELDS}**Verification:** contradicted — it polls\n\nIt waits.\n"
TOPICS = {
    "plain": f"# T\n\n## A\n\n{FIELDS}\nOne.\n\n## B\n\n{CONTRADICTED}\n## A\n\nNo fields.\n",
    "tight": f"\ufeff# T\r\n## A\r\nOne.\r\n## B\r\n{FIELDS}# More\r\n## C",
    "fenced": f"## A\n\n{FIELDS}\n```\n## Not one\n{FIELDS}```\n\n## B\n\n{FIELDS}",
    "commented": f"<!--\n## Old\n-->\n## A\n\n{FIELDS}\n<!-- a\n## Old\n-->\n## B\n\n{FIELDS}",
    "unclosed": f"## A\n\n{FIELDS}\n<!-- open\n\n## B\n\n{FIELDS}",
    "twice": f"## A\n\n{FIELDS}\nOne.\n\n## B\n\n{FIELDS}**Status:** active\n",
}


def outcome(opened, name):
    try:
        return resolve.plan_confirm(opened, name)
    except Refused:
        return "refused by the linter"
    except BadInput as error:
        return str(error)


def test_an_entry_alone_is_confirmed_as_it_is_in_its_whole_file(folder, workspace, monkeypatch):
    (folder / "context").mkdir()
    config = "- id: shop\n- context: context/\n- init: complete\n- context-schema: 0.18.0\n"
    (folder / ".keep-the-why").write_text(
        f"<!-- keep-the-why:config -->\n{config}<!-- /keep-the-why:config -->\n"
    )
    for name, text in TOPICS.items():
        (folder / f"context/{name}.md").write_bytes(text.encode())
    opened = workspace(folder, watched=True)
    names = [one.id for one in opened.index.texts() if one.path.startswith("context/")]
    alone = [outcome(opened, name) for name in names]
    assert len(names) == 14
    assert "context/twice.md:14: a second Status line; keep one of them" in alone
    assert sum(not isinstance(one, str) and len(one.edits) for one in alone) >= 10
    monkeypatch.setattr(editor, "part_with", lambda file, _: TopicPart(file))
    assert alone == [outcome(opened, name) for name in names]
