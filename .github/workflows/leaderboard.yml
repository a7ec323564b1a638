name: Leaderboard

on:
  push:
    branches: [main]
  pull_request:
    paths: ["leaderboard/**", "mteb_morph_analogy/**", ".github/workflows/leaderboard.yml"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install .
      - run: morph-analogy submit leaderboard --check
      - run: morph-analogy report leaderboard --out site/index.html
      - run: morph-analogy report leaderboard --out site/scores.csv
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  deploy:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
