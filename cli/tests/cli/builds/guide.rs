//! The guide to fixing a red build, whose commands run Maven.

use crate::support::manual::assert_commands_work;
use crate::support::shop::real_shop;

#[test]
fn its_commands_succeed_and_print_what_is_shown() {
    let mut folder = real_shop();
    folder.prepare_for_builds();
    assert_commands_work(&folder, "docs/guide-red-build.md");
}
