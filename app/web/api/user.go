package api

import (
	"net/http"

	"belfry/app/hub/account"
	"belfry/app/model"
)

// userHandlers serve the caller's account, and those that administrators make.
type userHandlers struct {
	accounts *account.Accounts
}

func (h userHandlers) addRoutes(r routes) {
	r.callers.GET("/user", func(r *request) error { return r.JSON(http.StatusOK, userOf(r.User())) })
	r.admins.POST("/users", h.createUser)
	r.admins.DELETE("/users/:login", func(r *request) error { return r.done(h.accounts.DeleteUser(r.Ctx, r.Param("login"))) })
}

type userJSON struct {
	ID       model.UserID `json:"id"`
	Login    string       `json:"login"`
	Email    string       `json:"email"`
	Timezone *string      `json:"timezone"`
	Admin    bool         `json:"admin"`
	// PasswordURL sets the password of an account that was just made without one.
	PasswordURL string `json:"password_url,omitempty"`
}

func userOf(u model.User) userJSON {
	return userJSON{ID: u.ID, Login: u.Login, Email: u.Email, Timezone: orNull(u.Timezone), Admin: u.IsAdmin}
}

func (h userHandlers) createUser(r *request) error {
	var in struct {
		Login    string `json:"login"`
		Email    string `json:"email"`
		Password string `json:"password"`
		Timezone string `json:"timezone"`
		IsAdmin  bool   `json:"admin"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	user, err := h.accounts.CreateUser(r.Ctx, account.NewUser(in))
	if err != nil {
		return err
	}
	out := userOf(user)
	if in.Password == "" {
		if out.PasswordURL, err = h.accounts.PasswordLink(r.Ctx, user); err != nil {
			return err
		}
	}
	return r.JSON(http.StatusCreated, out)
}
