name: debate check
description: Checks the debates that a pull request touches, and keeps one comment on it. Calls no model.

inputs:
  base:
    description: The ref to compare with. Empty checks every debate. The checkout needs `fetch-depth` 0.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  fail-on:
    description: The least severe standing concern that fails (blocker, major or never). Empty leaves it to debate.toml.
    default: ""
  comment:
    description: Whether to comment on the pull request, which needs write access to `pull-requests`.
    default: "true"
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}
  working-directory:
    description: The workspace, if it is not at the top of the repository.
    default: "."
  binary:
    description: A `debate` that is installed already. Empty downloads this action's version, or builds it if that has no release.
    default: ""

runs:
  using: composite
  steps:
    - name: Download the program
      id: download
      if: inputs.binary == ''
      shell: bash
      env:
        # Empty for an action that is used by its path.
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: |
        own=${ACTION_REPOSITORY:+$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download}
        status=0
        DEBATE_RELEASES_URL=${DEBATE_RELEASES_URL:-$own} "$GITHUB_ACTION_PATH/scripts/install" --no-build "$RUNNER_TEMP/debate" || status=$?
        if [ "$status" != 3 ]; then exit "$status"; fi
        echo "missing=true" >> "$GITHUB_OUTPUT"

    - name: Identify the source
      id: source
      if: steps.download.outputs.missing
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find . -type f -not -path './.git/*' -print0 | LC_ALL=C sort -z | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - name: Restore an earlier build
      id: cache
      if: steps.download.outputs.missing
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/debate
        key: debate-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build the program
      if: steps.download.outputs.missing && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # Not from the checkout, where a pull request could set cargo's configuration.
      run: |
        cd "$GITHUB_ACTION_PATH"
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path . --root "$RUNNER_TEMP/debate"

    # Saved now, since a job whose check fails would save nothing at its end.
    - name: Save the build
      if: steps.download.outputs.missing && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/debate
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ inputs.binary }}
        BASE: ${{ inputs.base }}
        FAIL_ON: ${{ inputs.fail-on }}
        COMMENT: ${{ inputs.comment == 'true' && github.event.pull_request != null }}
        GH_TOKEN: ${{ inputs.token }}
      run: |
        debate() { command "${BINARY:-$RUNNER_TEMP/debate/bin/debate}" "$@" ${BASE:+"--base=$BASE"} ${FAIL_ON:+"--fail-on=$FAIL_ON"}; }
        status=0
        debate check --github || status=$?
        if [ "$COMMENT" = true ] && [ "$status" -le 1 ]; then
          debate pr comment || echo "::warning::The comment was not posted. The log says why."
        fi
        exit "$status"
