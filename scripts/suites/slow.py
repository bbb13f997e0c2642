"""Run the slowest and most repetitive tests."""

from scripts.suites import Suite, pytest

# Each kind of behaviour must keep a test in the default run. The comments say which.
TESTS = (
    # Each process is still killed once, and each moment is tried once.
    "test_killing.py::test_a_killed_*",
    "!test_killing.py::*[renderer-mid-read]",
    "!test_killing.py::*[driver-before]",
    "!test_killing.py::*[browser-after]",
    "!test_killing.py::*[service-after]",
    "!test_killing.py::*client*[before]",
    "test_killing.py::*between_commands*[1:]",
    # One case of each fault stays, and so does a full disk under --out.
    "test_bad_pages.py::*[1:]",
    "!test_bad_pages.py::*[fetch reset]",
    "test_full_disk.py::*profile*",
    # Of the UI, the access checks stay, and so do a read, a write, a batch and an edit.
    "ui/test_access.py::*quit*",
    "ui/test_running.py",
    "!ui/test_running.py::*by_keyboard*",
    "!ui/test_running.py::test_a_write_asks_first*",
    "!ui/test_running.py::*never_sent_twice",
    "ui/test_watches.py",
    "ui/test_editing.py",
    "!ui/test_editing.py::test_cards_and_yaml*",
    "ui/test_creating.py",
    "!ui/test_creating.py::*becomes_a_spreadsheet",
    "ui/test_windows.py",
    # One sign-in through a real window stays.
    "test_signing_in.py::*window_of_a_run*",
    "test_signing_in.py::*another_driver*",
    "test_signing_in.py::*without_signing_in*",
    "sites/test_login.py::*after_a_restart",
    # History, the stream, sending, a dry run and the token's secrecy stay.
    "test_reddit_chat.py",
    "!test_reddit_chat.py::test_history_has_each_message_once*",
    "!test_reddit_chat.py::test_the_stream_tells_of_an_edit*",
    "!test_reddit_chat.py::test_a_message_goes_to_its_room_once",
    "!test_reddit_chat.py::test_a_new_chat_is_with_the_exact_user*",
    "!test_reddit_chat.py::*unconfirmed[drops]",
    "!test_reddit_chat.py::test_a_dry_run*",
    "!test_reddit_chat.py::test_the_token_is_in_no*",
    "test_commenting.py::*[quill-hangs]",
    # These need the corpus. The tests on the project's own pages stay.
    "test_linkedin_posts.py::test_each_capture*",
    "learn/test_captures.py",
    "repair/test_drift.py",
    "test_recordings.py::*other_tools*",
    # Adding a check, replaying each site, and hiding secrets in a recording stay.
    "test_bundled.py::*checks_pass*",
    "test_time_zones.py::*another_zone*",
    "test_recorded_runs.py::*card_number*",
    "test_recorded_runs.py::*hidden_id*",
    "test_docs.py::*workflow*",
    # Other tests in the same files start and stop the same processes.
    "test_contract.py::test_stop_*",
    "test_lifecycle.py::*eight*",
    "test_running.py::test_a_reader_*",
    "test_restart_policy.py::*garbage*",
    "test_driver_port.py::*inside_a_script*",
    "test_repair.py::test_the_program_*",
    "test_baselines.py::test_the_program_*",
    "test_write_evidence.py::*chain_of_redirects*",
    # The first cases of these tables stay.
    "test_installing.py::*[1:]",
    "test_any_input.py::*[2:]",
    "test_side_commands.py::*in_the_ide[4:]",
    "learn/test_pages.py::*[15:]",
    "learn/test_commands.py::*[1:]",
    "learn/test_changing.py::*[1:]",
    "learn/test_changing.py::*own_page*",
    "learn/test_checking.py::*[1:]",
    "test_create.py::*template*[1:]",
    "test_usage.py::*one_envelope*[3:]",
    "test_paging.py::*in_place*[2:]",
    "test_scrolling.py::*[1:]",
    "test_reaction.py::*new_rows*[3:]",
    "network/test_fetch.py::*network_error[2:]",
    "test_interception.py::*[1:]",
    "!test_interception.py::test_each_response*",
    "test_observed_commits.py::test_a_write_waits_*[3:]",
)

SUITE = Suite(lambda arguments: pytest("-m", "slow", *arguments), TESTS)
