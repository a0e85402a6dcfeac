# Save this as .github/workflows/agent.yml. The build fails below the pass rate, or if an episode errors.
name: Agent

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  pass-rate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
          cache: pip
      - name: Install deskgym, which requirements.txt pins, and a browser
        run: |
          pip install -r requirements.txt
          deskgym doctor --fix
      - name: Play
        run: >-
          deskgym run crm.new-mobile --agent my_agent:act --seeds 0-1 --retries 1
          --min-pass-rate 0.9 --junit junit.xml --report report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: deskgym
          path: |
            junit.xml
            report.html
