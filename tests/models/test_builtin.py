"""A real model, end to end."""

import json

import pytest

pytest.importorskip("mistralrs", reason="the built-in model has no build for this platform")


def test_a_real_small_model_answers_from_the_graph(sample_graph, server_env, cli):
    small = {"ASSISTANT_BUILTIN_MODEL": "HuggingFaceTB/SmolLM2-360M-Instruct", "ASSISTANT_MAX_ROUNDS": "4"}
    done = cli("Who is on the board of Nvidia?", "--json", env=server_env | small)
    result = json.loads(done.stdout)
    assert result["status"] in ("complete", "partial"), done.stderr
    assert any("Jensen Huang" in claim["text"] for claim in result["claims"]), result["report"]
    assert result["usage"]["calls"] >= 3
