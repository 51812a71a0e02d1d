// Makes Wine's console behave as Microsoft's current ConPTY does: it passes escape sequences through both ways,
// and can be resized. For tests alone. Wine's own source is included whole, with two of its calls led here.
#include <stdarg.h>
#include <stddef.h>
#include <ntstatus.h>
#define WIN32_NO_STATUS
#include <windef.h>
#include <winternl.h>

struct screen_buffer;

// mend.sh gives Wine's function of this name another, draw_text.
static NTSTATUS write_console(struct screen_buffer *screen, const WCHAR *text, size_t length);

static NTSTATUS read_pipe(HANDLE pipe, HANDLE event, void *apc, void *context, IO_STATUS_BLOCK *io, void *buffer, ULONG size, void *offset, void *key);
#define NtReadFile read_pipe
#include "conhost.c"
#undef NtReadFile

// The first screen lasts as long as the console.
static struct console *the_console(void) {
	return WINE_RB_ENTRY_VALUE(wine_rb_get(&screen_buffer_map, LongToPtr(1)), struct screen_buffer, entry)->console;
}

static NTSTATUS write_console(struct screen_buffer *screen, const WCHAR *text, size_t length) {
	struct console *console = screen->console;
	if (console->is_unix || !console->tty_output) return draw_text(screen, text, length);

	char *bytes = malloc(3 * length + 1);
	int count = length ? WideCharToMultiByte(CP_UTF8, 0, text, length, bytes, 3 * length, NULL, NULL) : 0;
	for (int i = 0; i < count; i++) {
		if (bytes[i] == '\n' && !(screen->mode & DISABLE_NEWLINE_AUTO_RETURN)) tty_write(console, "\r", 1);
		tty_write(console, &bytes[i], 1);
	}
	tty_flush(console);
	free(bytes);
	return STATUS_SUCCESS;
}

static NTSTATUS read_and_wait(HANDLE pipe, HANDLE event, IO_STATUS_BLOCK *io, void *buffer, ULONG size) {
	NTSTATUS status = NtReadFile(pipe, event, NULL, NULL, io, buffer, size, NULL, NULL);
	if (status != STATUS_PENDING) return status;
	WaitForSingleObject(event, INFINITE);
	return io->Status;
}

// whole_length leaves out a UTF-8 sequence that is cut off at the end.
static size_t whole_length(const unsigned char *bytes, size_t length) {
	for (size_t back = 1; back <= 3 && back <= length; back++) {
		unsigned char lead = bytes[length - back];
		if (lead >= 0xc0) return back < (lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2) ? length - back : length;
		if (lead < 0x80) break;
	}
	return length;
}

// type_unparsed gives the program each character as a key of its own.
static void type_unparsed(struct console *console, const char *bytes, size_t length) {
	WCHAR text[4096];
	int count = MultiByteToWideChar(CP_UTF8, 0, bytes, length, text, ARRAY_SIZE(text));
	EnterCriticalSection(&console_section);
	for (int i = 0; i < count; i++) {
		INPUT_RECORD key = {KEY_EVENT, {.KeyEvent = {.bKeyDown = TRUE, .wRepeatCount = 1, .uChar.UnicodeChar = text[i]}}};
		write_console_input(console, &key, 1, i == count - 1);
	}
	LeaveCriticalSection(&console_section);
}

// ConPTY begins by asking the terminal for its type, for changes of focus and for Windows' own encoding of keys.
static void greet(struct console *console) {
	static const char greeting[] = "\x1b[c\x1b[?1004h\x1b[?9001h";
	EnterCriticalSection(&console_section);
	tty_write(console, greeting, strlen(greeting));
	tty_flush(console);
	LeaveCriticalSection(&console_section);
}

// without_answer takes out the terminal's type the first time that it comes, since no program asked for that one.
static size_t without_answer(char *bytes, size_t length) {
	static BOOL answered;
	for (size_t start = 0; !answered && start + 3 < length; start++) {
		if (memcmp(bytes + start, "\x1b[?", 3)) continue;
		size_t end = start + 3;
		while (end < length && bytes[end] < '@') end++;
		if (end == length || bytes[end++] != 'c') continue;
		answered = TRUE;
		memmove(bytes + start, bytes + end, length - end);
		return length - (end - start);
	}
	return length;
}

// read_keys returns only with input that Wine has to parse, or at the pipe's end.
static NTSTATUS read_keys(struct console *console, HANDLE event, IO_STATUS_BLOCK *io, char *bytes, ULONG size) {
	static char cut[3];
	static size_t cut_length;
	static BOOL greeted;
	if (!greeted) greet(console);
	greeted = TRUE;
	for (;;) {
		memcpy(bytes, cut, cut_length);
		NTSTATUS status = read_and_wait(console->tty_input, event, io, bytes + cut_length, size - cut_length);
		if (status) return status;
		size_t length = without_answer(bytes, cut_length + io->Information);
		io->Information = whole_length((unsigned char *)bytes, length);
		cut_length = length - io->Information;
		memcpy(cut, bytes + io->Information, cut_length);
		if (!(console->mode & ENABLE_VIRTUAL_TERMINAL_INPUT)) return STATUS_SUCCESS;
		type_unparsed(console, bytes, io->Information);
	}
}

static void resize(struct console *console, int width, int height) {
	EnterCriticalSection(&console_section);
	struct screen_buffer *screen = console->active;
	if (screen && (screen->width != width || screen->height != height) && !change_screen_buffer_size(screen, width, height)) {
		SetRect(&screen->win, 0, 0, width - 1, height - 1);
		screen->max_width = width;
		screen->max_height = height;
		screen->cursor_x = screen->cursor_y = console->tty_cursor_x = console->tty_cursor_y = 0;
		INPUT_RECORD resized = {WINDOW_BUFFER_SIZE_EVENT, {.WindowBufferSizeEvent = {{width, height}}}};
		write_console_input(console, &resized, 1, TRUE);
	}
	LeaveCriticalSection(&console_section);
}

// The only signal that is sent is a new size. The end of the pipe is the end of the console.
static DWORD WINAPI follow_signals(void *pipe) {
	struct { USHORT code, width, height; } signal;
	IO_STATUS_BLOCK io;
	HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
	while (!read_and_wait(pipe, event, &io, &signal, sizeof signal)) resize(the_console(), signal.width, signal.height);
	EnterCriticalSection(&console_section);
	ExitProcess(0);
}

// Wine's console reads two pipes: keys, and the signals of whoever made it.
static NTSTATUS read_pipe(HANDLE pipe, HANDLE event, void *apc, void *context, IO_STATUS_BLOCK *io, void *buffer, ULONG size, void *offset, void *key) {
	struct console *console = the_console();
	if (console->is_unix) return NtReadFile(pipe, event, apc, context, io, buffer, size, offset, key);
	if (pipe == console->tty_input) return read_keys(console, event, io, buffer, size);
	CloseHandle(CreateThread(NULL, 0, follow_signals, pipe, 0, NULL));
	return STATUS_PENDING;
}
