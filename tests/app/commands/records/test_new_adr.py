"""`ktw entry new` where a project keeps only decision records."""

from datetime import date

import pytest

TODAY = date.today()
NYGARD = (
    "# 7. Poll\n\nDate: 2020-01-02\n\n## Status\n\nAccepted\n\n## Context\n\nOld.\n\n"
    "## Decision\n\nOld.\n\n## Consequences\n\nOld.\n"
)
LOG4BRAINS = """project:
  adrFolder: ./docs/adr
  packages:
    - {name: web, path: ./web, adrFolder: ./web/docs/adr}
"""
LISTED_TEMPLATE = (
    "# [title]\n\n- Status: [draft | accepted | superseded by [x](x.md)] <!-- optional -->\n"
    "- Deciders: [who] <!-- optional -->\n- Date: [YYYY-MM-DD]\n\nStory: [address]\n\n"
    "## Context and Problem Statement\n\n[what]\n\n## Decision Drivers <!-- optional -->\n\n"
    "- [a]\n\n"
    "## Considered Options\n\n- [a]\n\n## Decision Outcome\n\n[which]\n\n"
    "### Good <!-- optional -->\n\n"
    "## Links <!-- optional -->\n\n- [link]\n"
)
MADR_BODY = (
    "## Context and Problem Statement\n\nSlow.\n\n## Considered Options\n\n- Use a queue\n"
    '- Cron.\n\n## Decision Outcome\n\nChosen option: "Use a queue".\n\nIt is fast.\n'
)
STYLES = {
    "adr-tools": (
        {"doc/adr/0007-poll.md": NYGARD},
        "doc/adr/0008-use-a-queue.md",
        f"# 8. Use a queue\n\nDate: {TODAY}\n\n## Status\n\nAccepted\n\n## Context\n\nSlow.\n\n"
        "## Decision\n\nUse a queue.\n\nIt is fast.\n\n## Alternatives considered\n\n- Cron.\n\n"
        "## Consequences\n",
    ),
    "its own template": (
        {
            ".adr-dir": "arch\n",
            "arch/0007-poll.md": NYGARD,
            "arch/templates/template.md": "# ADR-NUMBER: TITLE\n\nTeam: Platform\n\nDate: DATE\n\n"
            "## Status\n\nSTATUS\n\n## Background\n\nSay why.\n\n## Decision\n\n## Options\n"
            "\n## Risks\n",
        },
        "arch/0008-use-a-queue.md",
        f"# ADR-8: Use a queue\n\nTeam: Platform\n\nDate: {TODAY}\n\n## Status\n\nAccepted\n\n"
        "## Background\n\nSlow.\n\n## Decision\n\nUse a queue.\n\nIt is fast.\n\n"
        "## Options\n\n- Cron.\n\n## Risks\n",
    ),
    "log4brains": (
        {".log4brains.yml": LOG4BRAINS, "docs/adr/template.md": LISTED_TEMPLATE},
        f"docs/adr/{TODAY:%Y%m%d}-use-a-queue.md",
        f"# Use a queue\n\n- Status: accepted\n- Date: {TODAY}\n\n{MADR_BODY}",
    ),
    "MADR": (
        {
            "docs/decisions/0002-poll.md": "# Poll\n\n## Decision Outcome\n\nOld.\n",
            "docs/decisions/adr-template.md": '---\nnav_order: 100\n# A hint\nstatus: "{a | b}"\n'
            "date: {YYYY-MM-DD}\nconsulted: {who}\n---\n\n# {title}\n\n"
            "## Context and Problem Statement\n\n<!-- This is optional. -->\n"
            "## Decision Drivers\n\n"
            "## Considered Options\n\n## Decision Outcome\n\n{which}\n",
        },
        "docs/decisions/0003-use-a-queue.md",
        f'---\nnav_order: 3\nstatus: "accepted"\ndate: {TODAY}\n---\n\n# Use a queue\n\n'
        f"{MADR_BODY}",
    ),
    "German, with a table and CRLF": (
        {
            "adr/ADR-012_alt_text.md": "\ufeff# ADR-012 – Alt\r\n\r\n| Datum | Status | Autor |\r\n"
            "|-|-|-|\r\n| 02.01.2020 | Angenommen | Wir |\r\n\r\n## Kontext\r\n\r\nAlt.\r\n\r\n"
            "## Entscheidung\r\n\r\nAlt.\r\n"
        },
        "adr/ADR-013_use_a_queue.md",
        (
            "# ADR-013 – Use a queue\n\n| Datum | Status | Autor |\n|-|-|-|\n"
            f"| {TODAY:%d.%m.%Y} | Angenommen | |\n\n## Kontext\n\nSlow.\n\n## Entscheidung\n\n"
            "Use a queue.\n\nIt is fast.\n\n## Verworfene Alternativen\n\n- Cron.\n"
        ).replace("\n", "\r\n"),
    ),
    "reStructuredText": (
        {
            "docs/decisions/0001-poll.rst": "0001 Poll\n#########\n\nStatus\n******\n\nAccepted\n\n"
            "Context\n*******\n\nOld.\n\nDecision\n********\n\nOld.\n"
        },
        "docs/decisions/0002-use-a-queue.rst",
        "0002 Use a queue\n################\n\nStatus\n******\n\nAccepted\n\nContext\n*******\n\n"
        "Slow.\n\nDecision\n********\n\nUse a queue.\n\nIt is fast.\n\n"
        "Alternatives considered\n***********************\n\n- Cron.\n",
    ),
    "AsciiDoc, each in its folder": (
        {
            "adr/01-poll/index.adoc": "= Poll\n:status: accepted\n:author: Us\n\n"
            "== Context\n\nOld.\n\n"
            "== Decision\n\nOld.\n"
        },
        "adr/02-use-a-queue/index.adoc",
        "= Use a queue\n:status: accepted\n\n== Context\n\nSlow.\n\n== Decision\n\nUse a queue.\n\n"
        "It is fast.\n\n== Alternatives considered\n\n- Cron.\n",
    ),
}


def new(repo, *options, title="Use a queue", **settings):
    return repo.json("entry", "new", title, "--reason=It is fast.", "--yes", *options, **settings)


def hit(repo, path):
    return next(one for one in repo.json("index")["hits"] if one["path"] == path)


@pytest.mark.parametrize(("files", "path", "text"), STYLES.values(), ids=STYLES)
def test_the_next_record_is_in_the_projects_style(repo, files, path, text):
    for name, content in files.items():
        repo.write(name, content)
    answer = new(repo, "--text=Slow.", "--rejected=Cron.")
    assert [one["path"] for one in answer["changes"]] == [path]
    assert (repo / path).read_bytes().decode() == text
    assert (hit(repo, path)["status"], hit(repo, path)["id"]) == ("active", answer["entry"])
    later = new(repo, "--supersedes", path, "--status=pending-confirmation", title="Push")
    assert (hit(repo, path)["status"], len(later["changes"])) == ("active", 1)
    repo.json("entry", "confirm", later["entry"], "--yes")
    assert hit(repo, path)["superseded_by"]["id"] == later["entry"]


def test_adr_tools_gets_its_links_below_the_status(repo):
    old = repo.write("doc/adr/0007-poll.md", NYGARD)
    repo.write("doc/adr/archive/0009-batch.md", NYGARD.replace("7. Poll", "9. Batch"))
    new(repo, "--supersedes=doc/adr/0007-poll.md", "--see=doc/adr/archive/0009-batch.md")
    link = "Superseded by [10. Use a queue](0010-use-a-queue.md)"
    assert old.read_text() == NYGARD.replace("Accepted", link)
    assert (
        "Accepted\n\nRelates to [9. Batch](archive/0009-batch.md)\n\n"
        "Supersedes [7. Poll](0007-poll.md)\n\n## Context"
    ) in (repo / "doc/adr/0010-use-a-queue.md").read_text()


def test_log4brains_gets_slugs_and_only_its_own_words(repo):
    repo.write(".log4brains.yml", LOG4BRAINS), repo.write("web/src/a.ts", "")
    repo.write("docs/adr/template.md", LISTED_TEMPLATE)
    old = repo.write(path := "docs/adr/20200102-poll.md", "# Poll\n\n- Tags: a\n\n## Context\n")
    slug = f"{TODAY:%Y%m%d}-use-a-queue"
    new(repo, "--supersedes", path, cwd="web/src")
    line = f"- Status: superseded by [web/{slug}](../../web/docs/adr/{slug}.md)"
    assert old.read_text() == f"# Poll\n\n{line}\n- Tags: a\n\n## Context\n"
    own = repo / f"web/docs/adr/{slug}.md"
    assert own.read_text().endswith(f"## Links\n\n- Supersedes [20200102-poll](../../../{path})\n")
    refused = repo.ktw("entry", "status", f"web/docs/adr/{slug}.md", "needs-review", "--yes")
    assert (refused.returncode, "log4brains has no status" in refused.stderr) == (2, True)
    repo.json("entry", "status", f"web/docs/adr/{slug}.md", "superseded", "--yes")
    assert "- Status: deprecated\n" in own.read_text()


@pytest.mark.parametrize("style", ["adr-tools", "reStructuredText", "AsciiDoc, each in its folder"])
def test_prose_never_becomes_structure(repo, style):
    files, path, _ = STYLES[style]
    for name, content in files.items():
        repo.write(name, content)
    prose = "## Status\n\n== Status\n\nStatus\n======\n\nRejected\n\n```py\nif a:\n    b()\n```"
    new(repo, "--text", prose)
    assert (hit(repo, path)["status"], "    b()" in (repo / path).read_text()) == ("active", True)


def test_a_commit_and_a_proposal_become_records_too(repo):
    repo.write("doc/adr/0007-poll.md", NYGARD), repo.commit()
    repo.write("cache.py", "size = 1\n")
    commit = repo.commit("Cache the prices\n\nThe supplier limits how often we may ask for them.")
    (change,) = repo.json("entry", "new", "--from", commit, "--yes")["changes"]
    assert change["path"] == "doc/adr/0008-cache-the-prices.md"
    assert all(one in change["diff"] for one in (f"+**Source:** commit {commit}", "`cache.py`"))
    assert repo.json("entry", "new", "--from", commit, "--yes")["changes"] == []
    repo.json("entry", "propose", "Push", "--reason=Fast.", "--yes")
    assert hit(repo, "doc/adr/0009-push.md")["status"] == "pending-confirmation"


def test_with_topics_too_only_naming_the_folder_writes_a_decision_record(repo):
    repo.project({}).write("doc/adr/0007-poll.md", NYGARD)
    assert new(repo, "--topic=adr")["changes"][0]["path"] == "context/adr.md"
    assert new(repo, "--topic=doc/adr")["changes"][0]["path"] == "doc/adr/0008-use-a-queue.md"
    again = repo.ktw("entry", "new", "use a queue", "--reason=r", "--topic=doc/adr")
    assert (again.returncode, "has this title already" in again.stderr) == (2, True)
