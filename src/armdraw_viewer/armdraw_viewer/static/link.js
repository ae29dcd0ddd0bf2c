// The websocket to armdraw. It brings the parts of the state that change, and takes commands.

export const state = {};
let socket;

export function connect(onChange, onLoss) {
  socket = new WebSocket(`ws://${location.host}${location.pathname}panel`);
  socket.onopen = () => {
    if (Object.keys(state).length) location.reload(); // The link is back, perhaps to another replay.
  };
  socket.onmessage = ({ data }) => {
    const changed = JSON.parse(data);
    Object.assign(state, changed);
    onChange(changed);
  };
  socket.onclose = () => {
    onLoss();
    setTimeout(connect, 1000, onChange, onLoss);
  };
}

export function send(name, details = {}, file = null) {
  const command = JSON.stringify({ do: name, ...details });
  if (socket.readyState === WebSocket.OPEN) socket.send(file ? new Blob([command, "\n", file]) : command);
}
