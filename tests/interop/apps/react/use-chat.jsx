// The AI SDK's `useChat` with its defaults, an error line and a Stop button.
import { useChat } from "@ai-sdk/react";
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Chat() {
  const { messages, sendMessage, status, stop, error } = useChat();
  const [draft, setDraft] = useState("");
  const submit = (event) => {
    event.preventDefault();
    sendMessage({ text: draft });
    setDraft("");
  };
  return (
    <form onSubmit={submit}>
      {messages.map(({ id, role, parts }) => (
        <p key={id}>
          {role}: {parts.map((part) => part.text)}
        </p>
      ))}
      {error && <p>An error occurred.</p>}
      <input value={draft} onChange={({ target }) => setDraft(target.value)} />
      {["submitted", "streaming"].includes(status) && (
        <button type="button" onClick={stop}>
          Stop
        </button>
      )}
    </form>
  );
}

createRoot(document.getElementById("root")).render(<Chat />);
