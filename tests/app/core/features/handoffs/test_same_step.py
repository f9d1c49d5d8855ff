import random

import pytest

from ktw_tui.core.features.handoffs.same_step import is_same_step

SAME = """
Poll the supplier | polling the suppliers!
re-try the server's call | retry the server call
don’t cache | never cache
rewrite it and run it | Rewrote it, and ran it
Retry on the client | Client-side retries
Retry on the client | OK, so why don't we just retry on the client this time?
Retry on the client | Next step: try retrying in the client, because the server is slow
Retry on the client | retry on the client and see if that helps
Retry on the client | **Retry** on the `client`.
Cache it in memory | In memory, cache it
Cache in memory | Use an in-memory cache
Delete the lock file on start | on start remove the lockfile
Delete the lock file on start | On start we should delete the lock file
Run the tests in Docker before the deploy | In Docker, run the tests before the deploy
Use threads instead of processes | Rather than processes, use threads
Keep it in Redis for 2 hours | keep it for two hrs in Redis
Move from MySQL to Postgres | move from MySQL -> Postgres
Catch every exception | catch all of the exceptions
Disable the cache | turn the cache off
Send 1,000 rows as UTF-8 | send 1000 rows as utf8
Set the offset to -1 | set offset to −1
Pin pydantic <2 | pin pydantic < 2
Update the settings | updating the setting
Copy the queries | copied the query
Stop the processes | stopping the process
使用缓存 | 使用缓存。
Réessayer côté client | reessayer cote client
Try it | try it
Log the logs | Let's log the logs
Read it from the disk | It could be read from the disk
Upgrade React to 19 | upgrade to React 19
If it fails, retry and alert | if it fails, we retry and alert
"""
DIFFERENT = """
Retry uploads | do not retry uploads
Retry uploads | I don't think we should retry uploads
Retry uploads | We shouldn't retry uploads
Retry uploads | Let's not retry uploads
Retry uploads | Try not to retry uploads
Retry uploads | Stop retrying uploads
Retry uploads | Avoid retrying uploads
Retry uploads | Instead of retrying uploads
Retry uploads | Retry uploads? No.
Retry uploads | No more retrying uploads
Retry uploads | Retry uploads only
Retry uploads | Retry uploads, but with a key
Retry uploads | Uploads should not be retried
Retry because of a 503 | Retry because of a 429
If it fails, retry, then alert | Retry, then alert if it fails
Add 5 workers | Use 5 workers
Do not retry | Do not just retry
Retry on the client, not on the server | Retry on the server, not on the client
move A to B | move B to A
Use plan A | Use plan
Copy from the cache to the disk | To the cache, copy from the disk
Move it from S3 in Europe to disk | Move it from S3 to disk in Europe
Test before the deploy | Before the test, deploy
Test before the deploy | Test after the deploy
Test on CI, then deploy | On CI deploy, then test
Test in Docker before the deploy | Test before the deploy in Docker
Use threads instead of processes | Instead of threads, use processes
Enable the cache and disable the log | Disable the cache and enable the log
Set min to 1 and max to 5 | Set min to 5 and max to 1
Make the client call the server | Make the server call the client
Test the build | Build the test
Use the lock file | Lock the file
Use a lock file | Use a file lock
Add the index | Use the index
Add a lock | Remove a lock
Turn the cache on | Turn the cache off
Opt in | Opt out
Leave logging on | Leave logging in
Use a synchronous client | Use asynchronous client
Run in secure mode | Run insecure mode
Lock the table | Unlock the table
Restart the exporter | Restart the export
Deploy to production | Deploy to product
Check the authorization | Check the author
Serve over HTTP | Serve over HTTPS
Use a first-fit allocator | Use a next-fit allocator
Next-fit allocation | Fit allocation
Suggest tags | Recommend tags
Patch our fork | Patch their fork
Set the expiry to now | Set the expiry to next
Set offset to -1 | Set offset to 1
Set offset to +1 | Set offset to -1
Set the ratio to .5 | Set the ratio to 5
Use n + 1 workers | Use n - 1 workers
Wait 5 ms | Wait 5 m
Wait 5 s | Wait 5 minutes
Cap it at 5 MB | Cap it at 5 Mb
Cap it at 50% | Cap it at 50
Retry in 5 seconds | Retry within 5 seconds
Send batches of 100 | Send 100 batches
pin version 1.2 | pin version 12
pin version 1.2 | pin version 1.20
pin it to <5 | pin it to >= 5
pin it to ≤5 | pin it to ≥5
pin it to ^1.2 | pin it to ~1.2
rewrite it in C | rewrite it in C++
Pass -v | Pass -V
Pass --force | Pass force
Call get_user | Call get_users
Call getUser | Call getUsers
Rename user_id to userId | Rename userId to user_id
Rename user to users | Rename users to user
Rename foo to Foo | Rename Foo to foo
Ignore .env | Ignore env
Delete *.log | Delete .log
Mount /tmp | Mount ./tmp
Check a == b | Check a != b
使用缓存 | 使用队列
偏移设为-1 | 偏移设为1
पानी | पान
"""


@pytest.mark.parametrize(("pairs", "expected"), [(SAME, True), (DIFFERENT, False)], ids=["y", "n"])
def test_which_steps_are_the_same(pairs, expected):
    cases = [line.split(" | ") for line in pairs.strip().splitlines()]
    wrong = [(a, b) for a, b in cases if {is_same_step(a, b), is_same_step(b, a)} != {expected}]
    assert wrong == []


def test_any_step_is_itself_and_never_its_negation():
    chance, words = random.Random(1), (SAME + DIFFERENT).split()
    for _ in range(1500):
        step = f"compile {' '.join(chance.sample(words, chance.randint(0, 8)))}"
        assert is_same_step(step, step), step
        assert not is_same_step(step, f"do not {step}"), step
        is_same_step(" ".join(chance.sample(words, 3)), step[8:])
