// Takes away what could reach the network by another way than a request, or outlive the page. This
// lets pages fall back on plain requests; the guard itself is the proxy, which no page can undo.

for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker']) delete window[name];
delete Navigator.prototype.serviceWorker;
window.print = () => {};
