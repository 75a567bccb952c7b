name: tfsight
description: Reports a pull request's new Terraform mistakes, and keeps one comment with its plan. It needs no init and no credentials.

inputs:
  path:
    description: The folder under which to look for roots.
    default: "."
  since:
    description: The git revision to compare with. It defaults to the pull request's merge base, or to the commit before a push.
    default: ""
  min-severity:
    description: The least grave findings to report, of error, warning, info and hint.
    default: warning
  fail-on-destroy:
    description: Fail if anything would be destroyed or replaced.
    default: "false"
  fetch:
    description: Download the remote modules first, with the job's terraform or tofu.
    default: "false"
  comment:
    description: Post the plan as a comment. It is in the job's summary either way.
    default: "true"
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}
  program:
    description: A tfsight that is installed already. Without it, this version is downloaded, or else built and cached.
    default: ""

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.program == ''
      shell: bash
      run: |
        if ! "$GITHUB_ACTION_PATH/action/download" "$GITHUB_SERVER_URL/$REPOSITORY/releases" "$RUNNER_TEMP/tfsight"; then
          echo "There is no release of this commit, so it is compiled."
          echo "digest=$("$GITHUB_ACTION_PATH/action/digest")" >>"$GITHUB_OUTPUT"
        fi
      env:
        REPOSITORY: ${{ github.action_repository }}
    - id: cache
      if: steps.sources.outputs.digest != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tfsight
        key: tfsight-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.digest }}
    - if: steps.sources.outputs.digest != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      # From here, the checked repository's own Cargo and toolchain settings do not apply.
      run: cd "$GITHUB_ACTION_PATH" && cargo install --locked --path . --root "$RUNNER_TEMP/tfsight"
    # The build is saved now, as a job that fails on a finding would not save it at its end.
    - if: steps.sources.outputs.digest != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tfsight
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      run: python3 -I "$GITHUB_ACTION_PATH/action/run.py"
      env:
        INPUT_PROGRAM: ${{ inputs.program || format('{0}/tfsight/bin/tfsight', runner.temp) }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_MIN_SEVERITY: ${{ inputs.min-severity }}
        INPUT_FAIL_ON_DESTROY: ${{ inputs.fail-on-destroy }}
        INPUT_FETCH: ${{ inputs.fetch }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_TOKEN: ${{ inputs.token }}
