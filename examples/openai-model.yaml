# verdict apply -f examples/openai-model.yaml, once api_key holds your key
apiVersion: agent.wecode.io/v1
kind: Model
metadata:
  name: luna
  displayName: OpenAI Luna
spec:
  modelType: decision
  protocol: openai
  isWeworkAvailable: true
  modelConfig:
    env:
      model: openai
      model_id: gpt-6-luna
      base_url: https://api.openai.com/v1
      api_key: your-key
