// The websocket to armdraw. It brings the parts of the state that change, and takes commands.

export const state = {};
let socket;

export function connect(onChange, onOnline) {
  socket = new WebSocket(`ws://${location.host}/panel`);
  socket.onopen = () => {
    if (Object.keys(state).length) location.reload(); // Another armdraw has started.
    onOnline(true);
  };
  socket.onmessage = ({ data }) => {
    const changed = JSON.parse(data);
    Object.assign(state, changed);
    onChange(changed);
  };
  socket.onclose = () => {
    onOnline(false);
    setTimeout(connect, 1000, onChange, onOnline);
  };
}

export function send(name, details = {}, file = null) {
  const command = JSON.stringify({ do: name, ...details });
  if (socket.readyState === WebSocket.OPEN) socket.send(file ? new Blob([command, "\n", file]) : command);
}
