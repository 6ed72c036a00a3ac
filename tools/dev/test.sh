# ./dev test [TARGET]...

need_all_sources qemu-system-misc spin cmake git dpkg-dev
have chromium || have chromium-browser || need_packages chromium
run_tests "${@:-//...}"
