"""Chat and embedding models: hosted through `openai`, or built in."""
