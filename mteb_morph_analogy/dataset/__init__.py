"""What a dataset is: its model, its kinds of question, the stored format, cards, the Hub, and audits."""
