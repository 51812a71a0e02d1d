//go:build linux && cgo && !ci && !wayland

// The linker sends GLFW's calls of XName to __wrap_XName here, and __real_XName is Xlib's own.
//
// GLFW opens the input method once, so it would miss one that starts after the app, and use freed
// memory after one that restarts. It therefore gets Xlib's built-in method, which knows dead keys and
// never goes away. While the user's own is running, each window has a second context there, and that gets the keys.
// IBus gets them over its own bus instead: see ibus.go.

#include <langinfo.h>
#include <locale.h>
#include <poll.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>

#include "_cgo_export.h"

XIM __real_XOpenIM(Display *, struct _XrmHashBucketRec *, char *, char *);
XIC __real_XCreateIC(XIM, ...);
void __real_XDestroyIC(XIC);
void __real_XSetICFocus(XIC);
void __real_XUnsetICFocus(XIC);
Bool __real_XFilterEvent(XEvent *, Window);
int __real_Xutf8LookupString(XIC, XKeyEvent *, char *, int, KeySym *, Status *);

typedef struct Client {
	struct Client *next;
	Window window;
	// An input method puts its candidates below a context's focus window, so that is an unseen window
	// where the caret is. Xlib before 1.8.2 does not pass XNSpotLocation on for this style of context.
	Window caret;
	int x, y, height;
	XIC builtIn, context; // context is NULL unless an input method gets its keys through Xlib
	Bool focused;
	Bool moved; // since the input method last looked
} Client;

static Display *display;
static XIM method;
static Bool overBus;
static Client *clients;

// lastSent is the latest key event that went to the input method. Once that is back, all before it have been dealt with.
static XKeyEvent lastSent;
static Bool awaited;

// An input method may keep an event for good. After this many milliseconds without a key, it is taken to have.
static const Time typingPause = 500;

static Client *clientOfWindow(Window window) {
	Client *client = clients;
	while (client && client->window != window && client->caret != window)
		client = client->next;
	return client;
}

static Client **linkOfBuiltIn(XIC builtIn) {
	Client **link = &clients;
	while ((*link)->builtIn != builtIn)
		link = &(*link)->next;
	return link;
}

// An input method looks where the focus window is whenever it is told of the focus.
static void announce(Client *client) {
	client->moved = False;
	if (client->focused && client->context)
		__real_XSetICFocus(client->context);
	if (client->focused && overBus) {
		int x, y;
		Window unused;
		XTranslateCoordinates(display, client->caret, DefaultRootWindow(display), 0, 0, &x, &y, &unused);
		kaiwuBusFocus(client->window, x, y, client->height);
	}
}

// Xlib waits for an answer to that, and jumbles any keys and text that come back meanwhile. So a move waits for them.
static void announceMove(Client *client) {
	if (client->moved && !awaited)
		announce(client);
}

static XIC createContext(XIM in, Window window, Window focus) {
	return __real_XCreateIC(in, XNInputStyle, XIMPreeditNothing | XIMStatusNothing, XNClientWindow, window, XNFocusWindow, focus, NULL);
}

static void join(Client *client) {
	client->context = method && !overBus ? createContext(method, client->window, client->caret) : NULL;
	announce(client);
}

static void methodEnded(XIM ended, XPointer data, XPointer unused) {
	kaiwuBusClose();
	awaited = overBus = False;
	method = NULL; // Xlib frees it, and its contexts
	for (Client *client = clients; client; client = client->next)
		join(client);
}

static void methodStarted(Display *on, XPointer data, XPointer unused) {
	if (method || !(method = __real_XOpenIM(display, NULL, NULL, NULL)))
		return;
	XSetIMValues(method, XNDestroyCallback, &(XIMCallback){NULL, methodEnded}, NULL);
	overBus = kaiwuBusOpen();
	for (Client *client = clients; client; client = client->next)
		join(client);
}

XIM __wrap_XOpenIM(Display *on, struct _XrmHashBucketRec *database, char *name, char *class) {
	display = on;
	if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0) // LANG is unset, or not installed. Xlib would drop all Chinese text
		setlocale(LC_CTYPE, "C.UTF-8");
	XSetLocaleModifiers("@im=none");
	XIM builtIn = __real_XOpenIM(display, database, name, class);
	XSetLocaleModifiers(""); // back to XMODIFIERS
	XRegisterIMInstantiateCallback(display, NULL, NULL, NULL, methodStarted, NULL);
	return builtIn;
}

XIC __wrap_XCreateIC(XIM builtIn, ...) {
	Window window = None;
	va_list settings;
	va_start(settings, builtIn);
	for (const char *name; (name = va_arg(settings, const char *));) {
		unsigned long value = va_arg(settings, unsigned long);
		if (strcmp(name, XNClientWindow) == 0)
			window = value;
	}
	va_end(settings);

	Client *client = calloc(1, sizeof *client);
	if (!client || !(client->builtIn = createContext(builtIn, window, window))) {
		free(client);
		return NULL;
	}
	client->window = window;
	client->caret = XCreateWindow(display, window, 0, 0, 1, 1, 0, 0, InputOnly, CopyFromParent, 0, NULL);
	client->next = clients;
	clients = client;
	join(client);
	return client->builtIn;
}

void __wrap_XDestroyIC(XIC builtIn) {
	Client **link = linkOfBuiltIn(builtIn), *client = *link;
	*link = client->next;
	kaiwuBusUnfocus(client->window);
	if (client->context)
		__real_XDestroyIC(client->context);
	__real_XDestroyIC(builtIn);
	free(client);
}

void __wrap_XSetICFocus(XIC builtIn) {
	Client *client = *linkOfBuiltIn(builtIn);
	client->focused = True;
	__real_XSetICFocus(builtIn);
	announce(client);
}

void __wrap_XUnsetICFocus(XIC builtIn) {
	Client *client = *linkOfBuiltIn(builtIn);
	client->focused = False;
	kaiwuBusUnfocus(client->window);
	__real_XUnsetICFocus(builtIn);
	if (client->context)
		__real_XUnsetICFocus(client->context);
}

int __wrap_Xutf8LookupString(XIC builtIn, XKeyEvent *key, char *text, int size, KeySym *symbol, Status *status) {
	Client *client = *linkOfBuiltIn(builtIn);
	return __real_Xutf8LookupString(client->context ? client->context : builtIn, key, text, size, symbol, status);
}

// An input method hands back one event, and the next only when that has been taken. Fyne looks for
// events once a frame, so without this short wait for the next, fast typing would fall ever further behind.
static void keepUp(void) {
	const int milliseconds = 20;
	if (!XPending(display) && poll(&(struct pollfd){ConnectionNumber(display), POLLIN}, 1, milliseconds) > 0)
		XPending(display); // reads it into the queue that GLFW is emptying
}

static Bool writes(XKeyEvent *key) {
	KeySym symbol = XLookupKeysym(key, 0);
	return symbol > XK_space && symbol <= XK_asciitilde && !(key->state & (ControlMask | Mod1Mask | Mod4Mask));
}

static Bool busTakes(XKeyEvent *key) {
	KeySym symbol = NoSymbol;
	XLookupString(key, NULL, 0, &symbol, NULL);
	return kaiwuBusKey(symbol, key->keycode, key->state, key->type == KeyRelease);
}

// Through Xlib, every key is filtered on its way to the input method. Those that it has no use for come back
// unfiltered, in order with its text. GLFW would act on the first sight of each.
static Bool filterKey(Client *client, XEvent *event) {
	Bool pressed = event->type == KeyPress;
	event->xkey.window = client->window; // text comes back addressed to the focus window
	if (pressed && writes(&event->xkey))
		kaiwuWriting(client->window);
	XKeyEvent key = event->xkey; // the filter may change it
	Bool filtered = (overBus && key.keycode && busTakes(&key)) || __real_XFilterEvent(event, client->context ? client->caret : client->window);
	if (filtered && client->context) {
		if (key.time - lastSent.time > typingPause && client->moved)
			announce(client);
		lastSent = key;
		awaited = True;
	} else if (key.type == lastSent.type && key.keycode == lastSent.keycode && key.time == lastSent.time) {
		awaited = False;
		announceMove(client);
	} else if (awaited) {
		keepUp();
	}
	if (filtered && pressed)
		event->type = 0; // no event has this type, so GLFW ignores it
	return filtered;
}

Bool __wrap_XFilterEvent(XEvent *event, Window window) {
	Client *client = clientOfWindow(event->xany.window);
	if (client && (event->type == KeyPress || event->type == KeyRelease))
		return filterKey(client, event);
	if (client && event->type == ConfigureNotify) { // the window has moved, and the caret with it
		client->moved = True;
		announceMove(client);
	}
	return __real_XFilterEvent(event, window);
}

void kaiwuPlaceCaret(unsigned long window, int x, int y, int height) {
	Client *client = clientOfWindow(window);
	if (!client || (client->x == x && client->y == y && client->height == height))
		return;
	client->x = x, client->y = y, client->height = height;
	XMoveResizeWindow(display, client->caret, x, y, 1, height > 0 ? height : 1);
	client->moved = True;
	announceMove(client);
}
