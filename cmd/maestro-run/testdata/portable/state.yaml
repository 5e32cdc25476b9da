appId: ${APP}
---
- launchApp:
    clearState: true
- repeat:
    times: 2
    commands:
      - tapOn: Add one
- assertVisible: "Count: 2"
- stopApp
- launchApp:
    arguments: { a: 1, b: two words }
- assertVisible: "Count: 2"
- assertVisible: "Arguments: a=1 b=two words"
- clearState
- launchApp
- assertVisible: "Count: 0"
