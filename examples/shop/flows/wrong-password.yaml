url: ${MAESTRO_SERVE_URL}
name: A wrong password is refused
tags: [account]
---
- runFlow: ../subflows/open-shop.yaml
- assertVisible:
    text: Sign in
    enabled: false
- runFlow:
    file: ../subflows/sign-in.yaml
    env:
      EMAIL: ada@example.com
      PASSWORD: espresso-7
- assertVisible: That password is not right.
- assertNotVisible: Hello, .*
