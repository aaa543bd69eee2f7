// Opens a page, clicks, and saves the picture: go run . ADDRESS URL
// It needs the package retake/v1, which protoc generates: see docs/service.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"google.golang.org/grpc"

	pb "retake/v1"
)

func click(address, url string) error {
	connection, err := grpc.Dial(address, grpc.WithInsecure())
	if err != nil {
		return err
	}
	defer connection.Close()
	service := pb.NewBrowserServiceClient(connection)

	session := ""
	act := func(action *pb.Action) (*pb.Step, error) {
		reply, err := service.Act(context.Background(),
			&pb.ActRequest{SessionId: session, Input: &pb.ActRequest_Action{Action: action}})
		if err != nil {
			return nil, err
		}
		session = reply.SessionId
		if failure := reply.Step.GetError(); failure != nil {
			return nil, errors.New(failure.Message)
		}
		return reply.Step, nil
	}
	defer act(&pb.Action{Kind: &pb.Action_Close{Close: &pb.Close{}}})

	if _, err := act(&pb.Action{Kind: &pb.Action_Launch{Launch: &pb.Launch{Url: url}}}); err != nil {
		return err
	}
	target := &pb.Target{Kind: &pb.Target_Point{Point: &pb.Point{X: 450, Y: 300}}}
	step, err := act(&pb.Action{Kind: &pb.Action_Click{Click: &pb.Click{Target: target}}})
	if err != nil {
		return err
	}
	fmt.Println(step.Text)
	return os.WriteFile("click.png", step.Screenshot.Data, 0o644)
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: example ADDRESS URL")
	}
	if err := click(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
