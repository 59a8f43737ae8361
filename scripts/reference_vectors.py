"""Writes fixtures/select/reference-vectors.jsonl with the sentence-transformers library.

Run it from the repository's root, after `pip install sentence-transformers`.
"""

import json
from pathlib import Path

from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
TEXTS = [
    "Will I need an umbrella in Lisbon tomorrow?",
    "create issue: Open a ticket in a repository. owner, repo, title",
    "Größe ändern, s'il vous plaît: 天气预报 🌦\tget_user(id=42)",
    "",
    # Past the 128 tokens of tokenizer.json and the 256 of the library.
    " ".join(f"step {number}," for number in range(120)),
]


def main() -> None:
    vectors = SentenceTransformer(MODEL, revision=REVISION).encode(TEXTS)
    with Path("fixtures/select/reference-vectors.jsonl").open("w", encoding="utf-8") as file:
        for text, vector in zip(TEXTS, vectors, strict=True):
            line = {"text": text, "vector": [round(float(part), 6) for part in vector]}
            print(json.dumps(line, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
