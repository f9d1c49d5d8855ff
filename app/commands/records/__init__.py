"""The commands that write and check records: `init`, `entry` and `lint`."""
