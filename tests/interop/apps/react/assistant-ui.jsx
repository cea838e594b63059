// assistant-ui's primitives on its local runtime. Its two buttons have an icon and no name.
import {
  AssistantRuntimeProvider,
  AuiIf,
  ComposerPrimitive as Composer,
  ErrorPrimitive,
  MessagePrimitive as Message,
  ThreadPrimitive as Thread,
  useLocalRuntime,
} from "@assistant-ui/react";
import { DefaultChatTransport, readUIMessageStream } from "ai";
import { createRoot } from "react-dom/client";

const model = {
  async *run({ messages, abortSignal }) {
    const sent = messages.map(({ id, role, content }) => ({ id, role, parts: content }));
    const stream = await new DefaultChatTransport().sendMessages({ messages: sent, abortSignal });
    for await (const { parts } of readUIMessageStream({ stream, terminateOnError: true }))
      yield { content: parts.filter(({ type }) => type === "text").map(({ type, text }) => ({ type, text })) };
  },
};

const Icon = ({ path }) => (
  <svg width="16" height="16">
    <path d={path} />
  </svg>
);

const Row = () => (
  <Message.Root>
    <Message.Parts />
    <Message.Error>
      <ErrorPrimitive.Root>
        <ErrorPrimitive.Message />
      </ErrorPrimitive.Root>
    </Message.Error>
  </Message.Root>
);

const Chat = () => (
  <AssistantRuntimeProvider runtime={useLocalRuntime(model)}>
    <Thread.Root>
      <Thread.Viewport>
        <Thread.Messages components={{ Message: Row }} />
      </Thread.Viewport>
      <Composer.Root>
        <Composer.Input />
        <AuiIf condition={({ thread }) => !thread.isRunning}>
          <Composer.Send>
            <Icon path="M2 2l12 6-12 6z" />
          </Composer.Send>
        </AuiIf>
        <AuiIf condition={({ thread }) => thread.isRunning}>
          <Composer.Cancel>
            <Icon path="M3 3h10v10H3z" />
          </Composer.Cancel>
        </AuiIf>
      </Composer.Root>
    </Thread.Root>
  </AssistantRuntimeProvider>
);

createRoot(document.getElementById("root")).render(<Chat />);
