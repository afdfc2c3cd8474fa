name: Fixpick
description: After a red Maven or Gradle build, names the edit that broke the tests, in the job summary and on its lines
branding:
  icon: crosshair
  color: red

inputs:
  project:
    description: The folder with the pom.xml or the Gradle build file
    default: .
  since:
    description: A commit at which the tests pass. By default it is the pull request's base, or the commit before a push.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  repair-seconds:
    description: For how many seconds patches are tried. With 0, Fixpick only finds the cause and the suspicious lines.
    default: "0"
  build-arguments:
    description: Further arguments for Maven or Gradle, with spaces between them, such as -pl core -am
    default: ""

runs:
  using: composite
  steps:
    - name: Download the released Fixpick, unless it is on the PATH
      shell: bash
      env:
        RELEASES_URL: https://github.com/${{ github.action_repository }}/releases
      run: bash "$GITHUB_ACTION_PATH/scripts/action-install.sh"
    - name: Explain the red build
      shell: bash
      env:
        INPUT_PROJECT: ${{ inputs.project }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_REPAIR_SECONDS: ${{ inputs.repair-seconds }}
        INPUT_BUILD_ARGUMENTS: ${{ inputs.build-arguments }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
