"""Checks a Playwright page with axe-core."""


def serious_findings(page):
    """List what axe-core finds serious or critical, in the light scheme and in the dark one."""
    from axe_playwright_python.base import AXE_SCRIPT

    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    findings = []
    for scheme, rules in ("dark", {"runOnly": ["color-contrast"]}), ("light", {}):
        page.emulate_media(color_scheme=scheme)
        options = {"resultTypes": ["violations"], "preload": False, **rules}
        violations = page.evaluate("async o => (await axe.run(o)).violations", options)
        findings += [
            (scheme, violation["id"], node["target"], node["failureSummary"])
            for violation in violations
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
    return findings
