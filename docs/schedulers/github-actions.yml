# Save as .github/workflows/rerun.yml. Run it once by hand with "start" ticked.
# The history lives on the branch `history`, since caches and artifacts expire.
# GitHub switches off a public repository's schedules after 60 days without activity, and then
# nothing fails: watch the age of the last run, and enable the workflow again under Actions.
name: rerun

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      start:
        description: Begin a new series
        type: boolean
        default: false

permissions:
  contents: write

concurrency:
  group: rerun # runners share no disk, so the history's own lock cannot keep them apart

jobs:
  rerun:
    runs-on: ubuntu-24.04 # it has conda, with which ./run installs environment.lock.yml
    env:
      START: ${{ inputs.start && 'yes' || '' }}
    steps:
      - uses: actions/checkout@v7

      - name: Fetch the history
        run: |
          if git fetch origin history; then
            git worktree add -B history history FETCH_HEAD
          elif [ -n "$START" ]; then
            git worktree add --detach history
            git -C history switch --orphan history
          fi

      - name: Rerun
        timeout-minutes: 300 # leaves time to keep the history
        run: ./run oddsaudit rerun --history history ${START:+--start}

      - name: Keep the history
        if: always() # a run that failed or raised an alarm has spent its share too
        run: |
          [ -f history/series.json ] || exit 0
          cd history
          git add --all
          git diff --cached --quiet && exit 0
          git -c user.name=oddsaudit -c user.email=oddsaudit@users.noreply.github.com \
            commit --message "Record a rerun"
          git push origin history

      - name: Keep the report
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: reports
