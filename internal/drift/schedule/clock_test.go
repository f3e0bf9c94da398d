package schedule

import (
	"maps"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestEachAlarmRingsOnceAndOnTimeUnlessCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			c      clock
			set    []*alarm
			mu     sync.Mutex
			start  = time.Now()
			random = rand.New(rand.NewPCG(1, 2))
		)
		rung, want := map[int]time.Duration{}, map[int]time.Duration{}
		for id := range 2000 {
			now, wait := time.Since(start), time.Duration(random.IntN(30)-2)*time.Second
			want[id] = now + max(wait, 0)
			set = append(set, c.set(wait, func() {
				mu.Lock()
				defer mu.Unlock()
				if _, again := rung[id]; again {
					t.Errorf("alarm %d rang twice", id)
				}
				rung[id] = time.Since(start)
			}))
			synctest.Wait()
			if random.IntN(2) == 0 {
				recent := max(0, id-random.IntN(10))
				if c.cancel(set[recent]); want[recent] > now {
					delete(want, recent)
				}
			}
			time.Sleep(time.Duration(random.IntN(3)) * time.Second)
			synctest.Wait()
		}
		time.Sleep(time.Minute)
		synctest.Wait()
		if !maps.Equal(rung, want) {
			t.Errorf("the alarms rang at %v, want %v", rung, want)
		}
	})
}
