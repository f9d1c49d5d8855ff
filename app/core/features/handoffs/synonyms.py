"""Words that often stand for each other in talk about software, which word vectors miss."""

from functools import cache

from ...system import tokens

# Loose on purpose: a synonym can make a step possible, but never ruled out.
_ACTIONS = """
remove delete drop erase purge wipe clear discard prune strip evict flush,
disable skip ignore suppress silence mute bypass omit deactivate off, enable activate allow permit,
increase raise bump grow enlarge extend double bigger larger higher longer,
decrease reduce lower shrink cut smaller fewer shorter, create generate build make produce render,
rebuild regenerate recreate recompute recompile reindex refresh, store save keep persist write hold,
read load fetch get retrieve take pull download, send post emit publish push deliver stream,
check verify validate verification validation assert, retry resend repeat reattempt,
start boot launch startup init initialize spawn fork, restart relaunch reboot respawn,
stop kill terminate abort cancel halt sigkill sigterm, run execute invoke call,
wait sleep pause delay debounce backoff, limit throttle cap restrict bound quota,
replace swap switch substitute migrate move port rewrite convert, upgrade update bump newer latest,
downgrade revert rollback undo older, pin freeze lock hold, copy duplicate clone vendor fork mirror,
split shard partition divide separate break, merge combine join squash unify,
batch bulk group chunk, cache memoize reuse, share reuse common, sort order rank, filter select,
mock stub fake monkeypatch patch override, parse scrape crawl extract, compress gzip zip minify,
encrypt cipher, catch swallow rescue, poll watch monitor, overwrite force clobber,
hardcode inline embed bake bundle, serialize marshal pickle encode, deploy release ship publish,
search find lookup query, log print trace, install reinstall
"""
_THINGS = """
database db sql postgres mysql sqlite, table row record column schema, transaction commit atomic,
server backend service host, client browser frontend, request call http rpc, response reply result,
handler endpoint route controller, connection socket websocket network,
app application program process, worker process thread daemon, job task cron,
async asynchronous background concurrent parallel, sync synchronous blocking,
lock mutex semaphore, queue broker, message event payload body, memory ram heap,
disk file filesystem, folder directory dir, config configuration setting option preference,
env environment, var variable, secret credential password token key,
auth authentication login session, root superuser admin sudo privilege,
tls ssl https certificate cert, error exception failure fail crash warning,
flaky unstable intermittent, test spec suite, dependency package library module dep,
repo repository project, container docker image, user customer account tenant,
page html markup website site web, regex regexp pattern, global singleton static,
time clock date timestamp timezone, timeout deadline, price money currency amount,
float floating decimal, int integer, string text, list array, dict map dictionary hash,
id identifier uuid, function method, argument parameter flag, input form, email mail,
picture image photo thumbnail, shell bash subprocess command, type mypy typing,
log logger logging debug verbose, doc documentation readme, ci pipeline workflow,
gc garbage, stdlib standard, main master trunk, replica instance node,
whole entire full, forever infinite unlimited endless, manual hand
"""


def are_synonyms(first: str, second: str) -> bool:
    return tokens.stem(second) in _by_stem().get(tokens.stem(first), ())


@cache
def _by_stem() -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for group in f"{_ACTIONS},{_THINGS}".split(","):
        stems = set(tokens.stems(group.split()))
        for stem in stems:
            found.setdefault(stem, set()).update(stems)
    return found
