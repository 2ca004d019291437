"""The parts of `bench_peers.py`. Only `worker`, `agents` and the `team_*` modules run beside the peers."""
