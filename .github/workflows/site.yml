# Publishes the site to GitHub Pages. It is untried: it has never run on GitHub.
# In the repository's settings, set Pages to deploy from GitHub Actions.
name: Site
on:
  push:
    branches: [main]
  workflow_dispatch:
permissions:
  contents: read
  pages: write
  id-token: write
concurrency: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: make site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site
      - id: deploy
        uses: actions/deploy-pages@v5
