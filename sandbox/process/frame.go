package process

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/vaude-bench/vaude/sandbox/protocol"
)

// pipe carries messages over a pair of byte streams. Each has its length in
// front, so that one past the budget is refused before it is read.
type pipe struct {
	in  *bufio.Reader
	out *bufio.Writer
}

func newPipe(in io.Reader, out io.Writer) *pipe {
	return &pipe{in: bufio.NewReader(in), out: bufio.NewWriter(out)}
}

// Send writes one message.
func (p *pipe) Send(message []byte) error {
	// A bufio.Writer keeps its first error for Flush.
	_, _ = p.out.Write(binary.BigEndian.AppendUint32(nil, uint32(len(message))))
	_, _ = p.out.Write(message)
	return p.out.Flush()
}

// Receive reads one message. It returns [io.EOF] if the peer has hung up.
func (p *pipe) Receive() ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(p.in, header[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(header[:])
	if size > protocol.MaxWire {
		return nil, protocol.WireFailure()
	}
	message := make([]byte, size)
	_, err := io.ReadFull(p.in, message)
	return message, err
}
