"""Whoosh as a program, used as its manual advises: `FOLDER index ENTRIES`, `FOLDER search TEXT`."""

import json
import sys
from pathlib import Path

from whoosh import analysis, fields, index, qparser


def main(folder: str, action: str, argument: str) -> None:
    if action == "index":
        text = analysis.StemmingAnalyzer(cachesize=-1)
        schema = fields.Schema(at=fields.STORED, title=fields.TEXT(text), text=fields.TEXT(text))
        with index.create_in(folder, schema).writer(limitmb=256) as writer:
            for at, (title, prose) in enumerate(json.loads(Path(argument).read_bytes())):
                writer.add_document(at=at, title=title, text=prose)
        return
    with index.open_dir(folder).searcher() as searcher:
        any_word = qparser.OrGroup.factory(0.9)
        parser = qparser.MultifieldParser(["title", "text"], searcher.schema, group=any_word)
        print(json.dumps([hit["at"] for hit in searcher.search(parser.parse(argument), limit=10)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
