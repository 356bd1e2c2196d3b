/** Where the app asks for an outbound connection. */
export const APP_PORT = 19_001;
/** Where Eveable's proxy calls in, since nothing in a sandbox can call out. */
export const PROXY_PORT = 19_002;
export const LOOPBACK = "127.0.0.1";
