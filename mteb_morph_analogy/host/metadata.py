"""What a task tells mteb, and through it a model, about itself."""

from mteb import TaskMetadata

# Instruction models read this. It is the same for every task, and gives away no relation.
PROMPT = "Represent the word."

WORDS = TaskMetadata(
    name="MorphAnalogy",
    description="Single words, encoded outside any task.",
    dataset={"path": "words", "revision": "none"},
    type="STS",
    category="t2t",
    prompt=PROMPT,
    eval_langs=["und-Zyyy"],
    main_score="accuracy",
)
