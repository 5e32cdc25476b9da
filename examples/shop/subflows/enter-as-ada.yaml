url: ${MAESTRO_SERVE_URL}
---
- runFlow: open-shop.yaml
- runFlow:
    file: sign-in.yaml
    env:
      EMAIL: ada@example.com
      PASSWORD: oolong-42
- assertVisible: Hello, Ada
