package banners

import (
	"context"
	"errors"

	"github.com/ebitengine/purego/objc"

	"kaiwu/app/cocoa"
)

const (
	mayAlert                    = 1 << 2 // UNAuthorizationOptionAlert
	inList, asBanner            = 1 << 3, 1 << 4
	noHandler        objc.Block = 0
)

type center struct {
	native objc.ID
	// answer is the block that is told whether the user allows notifications. It sends that to allowed.
	answer  objc.Block
	allowed chan bool
}

// Open connects to the notification centre, once in a process. Call it before the app has finished launching, or the click that launched it is lost.
func Open(app App) (opened Center, err error) {
	cocoa.Pooled(func() {
		// Outside a bundle the framework would raise an exception.
		if cocoa.Send(cocoa.Send(cocoa.Class("NSBundle"), "mainBundle"), "bundleIdentifier") == 0 {
			err = errors.New("the app is not in a bundle")
			return
		}
		c := &center{native: cocoa.Send(cocoa.Class("UNUserNotificationCenter"), "currentNotificationCenter"), allowed: make(chan bool, 1)}
		if c.native == 0 {
			err = errors.New("UserNotifications is not loaded")
			return
		}
		c.answer = objc.NewBlock(func(_ objc.Block, granted bool, _ objc.ID) { c.allowed <- granted })
		var delegate objc.ID
		if delegate, err = newDelegate(app.OnClick); err == nil {
			cocoa.Send(c.native, "setDelegate:", delegate)
			opened = c
		}
	})
	return opened, err
}

func newDelegate(onClick func(id string)) (objc.ID, error) {
	// A notification without a category reports no response but a click.
	responded := func(_ objc.ID, _ objc.SEL, _, response objc.ID, done *cocoa.Block) {
		cocoa.Pooled(func() {
			request := cocoa.Send(cocoa.Send(response, "notification"), "request")
			onClick(cocoa.GoString(cocoa.Send(request, "identifier")))
		})
		done.Call()
	}
	// Unless told otherwise, macOS shows nothing while the app is in front, though its window may show another session.
	inFront := func(_ objc.ID, _ objc.SEL, _, _ objc.ID, present *cocoa.Block) { present.Call(asBanner | inList) }
	return cocoa.NewDelegate("KaiwuNotificationDelegate", objc.GetClass("NSObject"),
		objc.MethodDef{Cmd: objc.RegisterName("userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:"), Fn: responded},
		objc.MethodDef{Cmd: objc.RegisterName("userNotificationCenter:willPresentNotification:withCompletionHandler:"), Fn: inFront},
	)
}

func (c *center) Show(ctx context.Context, banner Banner) error {
	// Only the first request asks the user. Later ones get their choice at once.
	cocoa.Pooled(func() { cocoa.Send(c.native, "requestAuthorizationWithOptions:completionHandler:", mayAlert, c.answer) })
	select {
	case <-ctx.Done():
		return ctx.Err()
	case allowed := <-c.allowed:
		if !allowed {
			return errors.New("notifications are not allowed in System Settings")
		}
	}
	cocoa.Pooled(func() {
		content := cocoa.Send(cocoa.Send(cocoa.Class("UNMutableNotificationContent"), "new"), "autorelease")
		cocoa.Send(content, "setTitle:", cocoa.String(banner.Title))
		cocoa.Send(content, "setBody:", cocoa.String(banner.Body))
		const atOnce objc.ID = 0
		request := cocoa.Send(cocoa.Class("UNNotificationRequest"), "requestWithIdentifier:content:trigger:", cocoa.String(banner.ID), content, atOnce)
		cocoa.Send(c.native, "addNotificationRequest:withCompletionHandler:", request, noHandler)
	})
	return nil
}

// Close leaves the delegate in place, since macOS calls nothing as a process ends.
func (c *center) Close() {}

func (c *center) Withdraw(id string) error {
	cocoa.Pooled(func() {
		ids := cocoa.Send(cocoa.Class("NSArray"), "arrayWithObject:", cocoa.String(id))
		cocoa.Send(c.native, "removePendingNotificationRequestsWithIdentifiers:", ids)
		cocoa.Send(c.native, "removeDeliveredNotificationsWithIdentifiers:", ids)
	})
	return nil
}
